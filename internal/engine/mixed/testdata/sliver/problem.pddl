; Rocks cover the site but for a slit 0.05 wide. The way in is by the corner (19, 37.3) and 1 along it.
; Optimum: 42.8604
(define (problem slit)
  (:domain rover)
  (:objects c - site r1 r2 - rock)
  (:regions (c (rect 20 0 120 100)) (r1 (rect 19 -1 121 37.3)) (r2 (rect 19 37.35 121 101)))
  (:parameters-bound (<= -10 ?dx 10) (<= -10 ?dy 10))
  (:init (= (x) 0) (= (y) 0))
  (:constraints (forall (?r - rock) (always (not (inside ((x) (y)) ?r)))))
  (:goal (sampled c))
  (:metric minimize (total-cost)))
