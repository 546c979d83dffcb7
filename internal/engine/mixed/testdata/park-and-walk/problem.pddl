; Walking all the way costs 34.06. Fetching the car costs 10 + 1. Parking at (34 - s, 8) then costs 0.2 *
; (40 - s) + sqrt(s^2 + 36), whose least value is 8 + 6 * sqrt(0.96).
; Optimum: 24.8788
(define (problem park-and-walk-1)
  (:domain park-and-walk)
  (:objects multi-storey - car-park)
  (:regions (multi-storey (rect 28 8 34 12)))
  (:init (= (me-x) 0) (= (me-y) 0) (= (car-x) -6) (= (car-y) 8))
  (:goal (and (not (driving)) (= (me-x) 34) (= (me-y) 2)))
  (:metric minimize (total-cost)))
