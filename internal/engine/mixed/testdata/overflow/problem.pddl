; 17 litres must be pumped, in at least three strokes. One spill is at most 6, so 7 takes two. Strokes of 6,
; 6 and 5 cost 17 + 3 + 2 * 2.
; Optimum: 24
(define (problem overflow-1)
  (:domain overflow)
  (:init (= (cistern) 0) (= (brim) 10) (= (trough) 0))
  (:parameters-bound (<= 0 ?litres 6))
  (:goal (>= (trough) 7))
  (:metric minimize (total-cost)))
