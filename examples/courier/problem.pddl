(define (problem town-round)
  (:domain courier)
  (:objects depot roof - pad
            clinic farm school - address
            airfield stadium - no-fly-zone
            town - fence)
  (:regions
    (town (polygon (0 0) (120 0) (120 70) (75 70) (70 45) (50 45) (45 70) (0 70)))
    (depot (rect 5 5 17 15))
    (roof (rect 80 32 90 40))
    (clinic (circle 20 58 6))
    (farm (rect 102 54 114 64))
    (school (circle 106 12 6))
    (airfield (polygon (34 10) (72 16) (70 28) (32 22)))
    (stadium (circle 16 34 8)))
  (:init (= (x) 10) (= (y) 10) (= (charge) 130) (= (capacity) 130))
  (:goal (and (forall (?a - address) (served ?a))
              (inside ((x) (y)) depot)))
  (:metric minimize (total-cost)))
