; The short way, south of the hulk, leaves the fairway. North of it, by (8, 6) and (12, 6) to the quay's
; corner (20, 0), is 10 + 4 + 10 at speed 2. Unloading takes 3 more.
; Optimum: 15
(define (problem harbour-tug-1)
  (:domain harbour-tug)
  (:objects quay - berth hulk - wreck)
  (:regions (fairway (rect -1 -2 23 10)) (hulk (rect 8 -3 12 6)) (quay (rect 20 -2 22 0)))
  (:init (afloat) (= (x) 0) (= (y) 0))
  (:goal (unloaded quay))
  (:metric minimize (total-time)))
