; The lawn is a U. The taut route bends at its inner corners (10, 6) and (20, 6), in three legs of 10.
; Optimum: 30
(define (problem concave-fence-1)
  (:domain concave-fence)
  (:objects M1 - mower)
  (:regions (lawn (polygon (0 0) (30 0) (30 20) (20 20) (20 6) (10 6) (10 20) (0 20))))
  (:init (= (pos_x m1) 4) (= (pos_y m1) 14) (= (odometer) 0))
  (:goal (and (= (pos_x m1) 26) (= (pos_y m1) 14)))
  (:metric minimize (odometer)))
