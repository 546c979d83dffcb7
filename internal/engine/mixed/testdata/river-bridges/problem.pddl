; Cross each river at its nearest bridge.
; Known: 67.413202
(define (problem p) (:domain river-bridges)
(:objects z0 z1 z2 z3 z4 - zone o0 o1 - wall)
(:regions (z0 (circle 30 0 1)) (z1 (circle 60 0 1)) (z2 (circle 15 10 4)) (z3 (circle 45 -12 4)) (z4 (circle 15 -40 4)) (o0 (rect 13 -200 17 200)) (o1 (rect 43 -200 47 200)))
(:init (= (x) 0) (= (y) 0) (bridge z2) (bridge z3) (bridge z4))
(:goal (and (done z0) (done z1)))
(:metric minimize (total-cost)))
