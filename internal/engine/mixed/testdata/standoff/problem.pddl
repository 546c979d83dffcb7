; By symmetry the osprey is best seen from (12, 5), with two legs of 13. The first leg passes 44 / 13 from
; the heron, within its range of 4.
; Optimum: 26
(define (problem standoff-1)
  (:domain standoff)
  (:objects osprey heron - nest)
  (:init (= (x) 0) (= (y) 0) (= (walked) 0)
    (= (nest-x osprey) 12) (= (nest-y osprey) 8) (= (range osprey) 3)
    (= (nest-x heron) 4) (= (nest-y heron) -2) (= (range heron) 4))
  (:goal (and (observed osprey) (observed heron) (= (x) 24) (= (y) 0)))
  (:metric minimize (walked)))
