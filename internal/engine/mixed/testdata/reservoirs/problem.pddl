; The upper surplus of 30 falls by at most 1.5 less the rain each day; summed until it is gone, that costs
; 960.7650. The other two together lack 30 and gain at most 1.5 a day, which costs 28.5 + 27 + ... + 0 =
; 285. Opening the top sluice fully attains both, and after that the rain is passed on.
; Optimum: 1245.765
(define (problem reservoirs-1)
  (:domain reservoirs)
  (:init (= (upper) 80) (= (middle) 50) (= (lower) 20) (= (target) 50)
         (= (day) 0) (= (horizon) 100) (= (deviation) 0))
  (:parameters-bound (<= 0 ?a 1.5) (<= 0 ?b 2) (<= 0 ?c 2))
  (:goal (= (day) (horizon)))
  (:metric minimize (deviation)))
