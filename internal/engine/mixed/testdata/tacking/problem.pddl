; Gaining 20 upwind takes 20 * sqrt(2) / 2 of sailing and at least 20 of sideways travel. One tack allows
; only 12 of that within the river; two allow 24. So the time is 10 * sqrt(2) + 6.
; Optimum: 20.1421
(define (problem tacking-1)
  (:domain tacking)
  (:regions (river (rect -6 -5 6 25)))
  (:init (= (x) 0) (= (y) 0) (= (side) 1) (= (speed) 2) (= (elapsed) 0))
  (:goal (and (= (x) 0) (= (y) 20)))
  (:metric minimize (elapsed)))
