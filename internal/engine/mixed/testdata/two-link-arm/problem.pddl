; The elbow fixes the tip's distance from the base, and the law of cosines then gives the least turn of the
; shoulder. A scan of the elbow in steps of 0.00001 finds the least sum at shoulder 0.9393, elbow 1.3913.
; Optimum: 2.3306
(define (problem two-link-arm-1)
  (:domain two-link-arm)
  (:objects washer - part)
  (:regions (washer (circle 0 5 0.5)))
  (:init (= (shoulder) 0) (= (elbow) 0))
  (:parameters-bound (<= -3 ?by 3))
  (:goal (holding washer))
  (:metric minimize (total-cost)))
