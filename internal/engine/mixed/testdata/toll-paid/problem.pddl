; Straight through costs 20 and the fee of 3. Going round costs 2 * sqrt(164) + 4 = 29.61.
; Optimum: 23
(define (problem toll-paid-1)
  (:domain toll-paid)
  (:objects centre - zone)
  (:regions (centre (rect 8 -10 12 10)))
  (:init (= (x) 0) (= (y) 0) (= (fee centre) 3))
  (:parameters-bound (<= -10 ?dx 10) (<= -10 ?dy 10))
  (:goal (and (= (x) 20) (= (y) 0)))
  (:metric minimize (total-cost)))
