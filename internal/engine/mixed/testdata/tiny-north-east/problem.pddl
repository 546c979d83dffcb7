; Best order of the centres by enumeration, touching points then moved to the rims.
; Known: 0.196823
(define (problem p) (:domain tiny-north-east)
(:objects z0 z1 z2 z3 z4 z5 z6 - zone o0 o1 o2 o3 o4 - wall)
(:regions (z0 (circle 0.005 0.03 0.002)) (z1 (circle 0.02 0.005 0.002)) (z2 (circle 0.008 0.052 0.002)) (z3 (circle 0.034 0.025 0.002)) (z4 (circle 0.05 -0.002 0.002)) (z5 (circle 0.058 0.022 0.002)) (z6 (circle 0.045 0.052 0.002)) (o0 (rect 0.01 -0.01 0.014 0.025)) (o1 (rect 0.025 0.015 0.029 0.06)) (o2 (rect 0.038 0.005 0.06 0.009)) (o3 (rect 0.04 0.03 0.052 0.042)) (o4 (rect 0 0.038 0.016 0.042)))
(:init (= (n) 0) (= (e) 0))
(:goal (and (done z0) (done z1) (done z2) (done z3) (done z4) (done z5) (done z6)))
(:metric minimize (total-cost)))
