; The AUV images two reefs while the ROV samples two vents. Both are back aboard when the ship makes port.
(define (problem two-vents)
  (:domain ocean)
  (:objects ship - ship auv - auv rov - rov
            north-reef east-reef west-vent east-vent port - zone
            bank spit - shoal)
  (:regions (north-reef (rect 30 52 42 60)) (east-reef (circle 85 55 5))
            (west-vent (circle 45 -8 3)) (east-vent (circle 72 -2 3))
            (port (rect 125 15 135 25))
            (bank (polygon (52 44) (66 40) (70 62) (56 66))) (spit (circle 20 4 6)))
  (:init (free ship) (afloat ship) (crane-free) (aboard auv) (aboard rov) (= (tether) 12)
         (= (x ship) 0) (= (y ship) 0) (= (top-speed ship) 2)
         (= (x auv) 0) (= (y auv) 0) (= (top-speed auv) 3)
         (= (x rov) 0) (= (y rov) 0) (= (top-speed rov) 1.5))
  (:goal (and (imaged north-reef) (imaged east-reef) (sampled west-vent) (sampled east-vent)
              (aboard auv) (aboard rov) (inside ((x ship) (y ship)) port)))
  (:metric minimize (total-time)))
