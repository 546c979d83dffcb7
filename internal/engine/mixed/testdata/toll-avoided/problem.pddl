; Straight through costs 20 + 10. Two tangents and the arc between them cost 2 * sqrt(75) + 5 * pi / 3.
; Optimum: 22.5565
(define (problem toll-avoided-1)
  (:domain toll-avoided)
  (:regions (old-town (circle 10 0 5)))
  (:init (= (east) 0) (= (north) 0) (= (mileage) 0) (= (fines) 0))
  (:goal (and (= (east) 20) (= (north) 0)))
  (:metric minimize (+ (mileage) (fines))))
