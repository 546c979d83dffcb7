; Pass astern of both ships.
; Known: 54.900000
(define (problem p) (:domain moving-obstacle)
(:objects z0 z1 - zone o0 o1 - wall)
(:regions (z0 (circle 25 0 1)) (z1 (circle 50 0 1)) (o0 (rect 10 -10 14 0)) (o1 (rect 35 -25 40 -12)))
(:init (= (x) 0) (= (y) 0) (= (t) 0))
(:goal (and (done z0) (done z1)))
(:metric minimize (t)))
