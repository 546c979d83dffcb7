; By enumeration of every ordered subset of the checkpoints: the best round trip within 45 is c2, c3, c7, of
; length 44.48. The metric is maximised.
; Optimum: 26
(define (problem orienteering-1)
  (:domain orienteering)
  (:objects c1 c2 c3 c4 c5 c6 c7 - checkpoint)
  (:init (= (x) 0) (= (y) 0) (= (stamina) 45) (= (score) 0)
    (= (cx c1) 3) (= (cy c1) 4) (= (prize c1) 4)
    (= (cx c2) 10) (= (cy c2) 2) (= (prize c2) 7)
    (= (cx c3) 12) (= (cy c3) 9) (= (prize c3) 9)
    (= (cx c4) -6) (= (cy c4) 5) (= (prize c4) 6)
    (= (cx c5) -9) (= (cy c5) -7) (= (prize c5) 12)
    (= (cx c6) 2) (= (cy c6) -8) (= (prize c6) 5)
    (= (cx c7) 0) (= (cy c7) 14) (= (prize c7) 10))
  (:goal (and (= (x) 0) (= (y) 0)))
  (:metric maximize (score)))
