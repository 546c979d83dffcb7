(define (problem bay)
  (:domain survey)
  (:objects skiff - boat
            wreck shoal - zone)
  (:regions
    (harbour (rect -2 -2 2 2))
    (wreck (circle 30 0 1.5))
    (shoal (polygon (10 -9) (19 -9) (19 9) (10 9) (hole (12 3) (16 3) (16 6)))))
  (:parameters-bound (<= -10 ?vx 10) (>= ?d 0))
  (:init
    (afloat skiff)
    (reef shoal)
    (= (x skiff) 0)
    (= (y skiff) -0.5)
    (= (fuel skiff) 20))
  (:goal (and (seen wreck)
              (afloat skiff)))
  (:metric minimize (+ (total-cost) (* 0.1 (total-time)))))
