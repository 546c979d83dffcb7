; Three keys in turn beat going round the long walls.
; Known: 199.275261
(define (problem p) (:domain key-chain)
(:objects z0 z1 z2 z3 z4 z5 - zone o0 o1 o2 o3 o4 o5 o6 o7 o8 - wall)
(:regions (z0 (circle 5 36 1)) (z1 (circle 35 3 1)) (z2 (circle 35 15 1)) (z3 (circle 28 38 1)) (z4 (circle 55 5 1)) (z5 (circle 55 38 1)) (o0 (rect 20 -50 22 4)) (o1 (rect 20 8 22 30)) (o2 (rect 20 34 22 90)) (o3 (rect 40 -50 42 30)) (o4 (rect 40 34 42 90)) (o5 (rect 22 19 40 21)) (o6 (rect 20 4 22 8)) (o7 (rect 20 30 22 34)) (o8 (rect 40 30 42 34)))
(:init (= (x) 0) (= (y) 0) (fits z0 o6) (fits z2 o7) (fits z3 o8))
(:goal (and (done z1) (done z4) (done z5)))
(:metric minimize (total-cost)))
