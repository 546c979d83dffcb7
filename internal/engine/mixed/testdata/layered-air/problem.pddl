; Taut string over, under, over and through the slot.
; Known: 116.839839
(define (problem p) (:domain layered-air)
(:objects z0 z1 - zone o0 o1 o2 o3 o4 - wall)
(:regions (z0 (circle 50 0 1)) (z1 (circle 100 0 1)) (o0 (rect 10 -90 15 90)) (o1 (rect 20 -90 30 90)) (o2 (rect 35 -90 40 90)) (o3 (rect 60 -90 70 90)) (o4 (rect 60 -90 90 90)))
(:init (= (x) 0) (= (y) 0) (= (z) 0) (= (lo o0) 0) (= (hi o0) 12) (= (lo o1) 5) (= (hi o1) 40) (= (lo o2) 0) (= (hi o2) 10) (= (lo o3) 0) (= (hi o3) 8) (= (lo o4) 12) (= (hi o4) 40))
(:goal (and (done z0) (done z1)))
(:metric minimize (total-cost)))
