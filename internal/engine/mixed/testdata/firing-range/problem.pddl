; Going round takes 2 * sqrt(464) + 4 = 47.08. Entering at (8, 0) at time 15 leaves 12 to walk.
; Optimum: 27
(define (problem firing-range-1)
  (:domain firing-range)
  (:objects moor - range)
  (:regions (moor (rect 8 -20 12 20)))
  (:init (= (x) 0) (= (y) 0) (= (now) 0) (= (live-until moor) 15))
  (:parameters-bound (<= -25 ?dx 25) (<= -25 ?dy 25) (<= 0 ?t 60))
  (:goal (and (= (x) 20) (= (y) 0)))
  (:metric minimize (now)))
