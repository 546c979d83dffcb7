; Out to the last zone and back, painting behind.
; Optimum: 94.000000
(define (problem p) (:domain wet-paint)
(:objects z0 z1 z2 z3 z4 - zone o0 o1 o2 o3 o4 - wall)
(:regions (z0 (circle 10 0 3)) (z1 (circle 20 0 3)) (z2 (circle 30 0 3)) (z3 (circle 40 0 3)) (z4 (circle 50 0 3)) (o0 (rect 9 -30 11 30)) (o1 (rect 19 -30 21 30)) (o2 (rect 29 -30 31 30)) (o3 (rect 39 -30 41 30)) (o4 (rect 49 -30 51 30)))
(:init (= (x) 0) (= (y) 0) (covers z0 o0) (covers z1 o1) (covers z2 o2) (covers z3 o3) (covers z4 o4))
(:goal (and (done z0) (done z1) (done z2) (done z3) (done z4) (= (x) 0) (= (y) 0)))
(:metric minimize (total-cost)))
