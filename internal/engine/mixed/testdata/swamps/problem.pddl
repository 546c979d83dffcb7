; Go round both swamps, which cost five times as much.
; Known: 110.112881
(define (problem p) (:domain swamps)
(:objects z0 z1 - zone o0 o1 - wall)
(:regions (z0 (circle 50 10 1)) (z1 (circle 85 30 1)) (o0 (rect 15 -5 45 25)) (o1 (rect 55 10 80 60)))
(:init (= (x) 0) (= (y) 0))
(:goal (and (done z0) (done z1)))
(:metric minimize (total-cost)))
