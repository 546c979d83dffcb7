; The regions come from the mission's own map files, in metres from the harbour.
(define (problem bay)
  (:domain buoys)
  (:regions
    (hazard (file "../bay.geojson" (origin -6.1897 49.2045)))
    (buoy (file "../buoys.csv")))
  (:init (= (x) 0) (= (y) 0))
  (:goal (and (forall (?b - buoy) (read ?b))
              (inside ((x) (y)) cove-buoy))))
