; Enumerated assignments and orders.
; Known: 40.912155
(define (problem p) (:domain running-makespan)
(:objects z0 z1 z2 z3 z4 z5 z6 - zone o0 o1 o2 o3 o4 - wall b0 b1 b2 - bot)
(:regions (z0 (circle 5 30 2)) (z1 (circle 20 5 2)) (z2 (circle 8 52 2)) (z3 (circle 34 25 2)) (z4 (circle 50 -2 2)) (z5 (circle 58 22 2)) (z6 (circle 45 52 2)) (o0 (rect 10 -10 14 25)) (o1 (rect 25 15 29 60)) (o2 (rect 38 5 60 9)) (o3 (rect 40 30 52 42)) (o4 (rect 0 38 16 42)))
(:init (= (x b0) 0) (= (y b0) 0) (= (t b0) 0) (= (x b1) 0) (= (y b1) 0) (= (t b1) 0) (= (x b2) 0) (= (y b2) 0) (= (t b2) 0) (= (span) 0) (= (v b0) 1) (= (v b1) 2) (= (v b2) 3))
(:goal (and (done z0) (done z1) (done z2) (done z3) (done z4) (done z5) (done z6)))
(:metric minimize (span)))
