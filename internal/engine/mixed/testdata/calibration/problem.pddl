; Two stops cost 5 of travel and two calibrations, 15. One stop at (2, 9), the nearest point of the overlap,
; costs sqrt(85) + 5.
; Optimum: 14.2195
(define (problem calibration-1)
  (:domain calibration)
  (:objects shale basalt - stratum)
  (:regions (shale (rect 2 -1 3 12))
            (basalt (polygon (5 -1) (6 -1) (6 12) (2 12) (2 9) (5 9))))
  (:init (calibrated) (= (x) 0) (= (y) 0))
  (:parameters-bound (<= -10 ?dx 10) (<= -10 ?dy 10))
  (:goal (and (measured shale) (measured basalt)))
  (:metric minimize (total-cost)))
