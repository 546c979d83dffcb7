; The buoy's nearest point is 99.9 to the west, and a metre gains at most |cos 3.14| that way. One leg at
; 3.14 misses the buoy by 0.06; equal legs at 3.14 and -3.14 cost 99.9 / |cos 3.14|.
; Optimum: 99.9001
(define (problem due-west-1)
  (:domain due-west)
  (:objects buoy - mooring)
  (:regions (buoy (circle -100 0 0.1)))
  (:init (= (x) 0) (= (y) 0))
  (:goal (moored buoy))
  (:metric minimize (total-cost)))
