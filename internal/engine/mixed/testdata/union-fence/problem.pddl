; The taut route bends at (4, 3), where the discs meet, and at (8 + sqrt(24), 1), where the second disc
; meets the tunnel. Its legs are 4.1231, 9.1210 and 7.1711.
; Optimum: 20.4151
(define (problem union-fence-1)
  (:domain union-fence)
  (:objects west-mast east-mast tunnel - cell)
  (:regions (west-mast (circle 0 0 5)) (east-mast (circle 8 0 5)) (tunnel (rect 8 -1 21 1)))
  (:init (= (x) 0) (= (y) 4))
  (:constraints (always (exists (?c - cell) (inside ((x) (y)) ?c))))
  (:goal (and (= (x) 20) (= (y) 0)))
  (:metric minimize (total-cost)))
