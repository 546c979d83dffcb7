; The rack is a cup that faces the start and blocks the aisle's south side. With no limit on turning, the
; shortest route is (0, 0), (12, 5), (18, 5), (30, 0), (42, 5): 13 + 6 + 13 + 13. Its turns of 0.395, 0.395,
; 0.395 and 0.79 each fit the run that follows, so the tugger can drive it.
; Optimum: 45
(define (problem tugger-aisle-1)
  (:domain tugger-aisle)
  (:objects bay-a bay-b - bay cup - rack)
  (:regions (aisle (rect -1 -4 46 9))
            (cup (polygon (12 -5) (18 -5) (18 5) (12 5) (12 3) (16 3) (16 -3) (12 -3) (12 -5)))
            (bay-a (rect 28 -3 32 0))
            (bay-b (rect 42 5 45 8)))
  (:init (= (x) 0) (= (y) 0) (= (theta) 0) (= (min-radius) 10))
  (:parameters-bound (<= -1 ?steer 1) (<= 0 ?run 15))
  (:goal (and (called-at bay-a) (called-at bay-b)))
  (:metric minimize (total-cost)))
