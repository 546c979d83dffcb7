; The shortest route is 2 * sqrt(117) + 2 = 23.63, so four hops are too few. Five do it, with the middle one
; from (7.5, 6.1) to (12.5, 6.1). Stopping at the wall's corners would take seven.
; Optimum: 5
(define (problem fewest-hops-1)
  (:domain fewest-hops)
  (:objects ridge - wall)
  (:regions (ridge (rect 9 -6 11 6)))
  (:init (= (x) 0) (= (y) 0))
  (:goal (and (not (crashed)) (= (x) 20) (= (y) 0)))
  (:metric minimize (total-time)))
