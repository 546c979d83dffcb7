; Only the overlap of two regions is forbidden.
; Known: 29.895983
(define (problem p) (:domain two-permits)
(:objects z0 - zone)
(:regions (z0 (circle 30 0 1)) (o0 (rect 10 -100 20 100)) (o1 (rect 0 -3 25 3)))
(:init (= (x) 0) (= (y) 0))
(:goal (and (done z0)))
(:metric minimize (total-cost)))
