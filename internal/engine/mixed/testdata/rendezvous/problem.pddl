; The cost is the sum of the distances from the meeting place to (0, 0), (12, 0) and (6, 10). It is least at
; the Fermat point (6, 2 * sqrt(3)): 10 + 6 * sqrt(3).
; Optimum: 20.3923
(define (problem rendezvous-1)
  (:domain rendezvous)
  (:objects bowser - tanker scout - rover)
  (:init (= (x bowser) 0) (= (y bowser) 0) (= (x scout) 12) (= (y scout) 0) (= (site-x) 6) (= (site-y) 10))
  (:parameters-bound (<= -8 ?dx 8) (<= -8 ?dy 8))
  (:goal (sampled scout))
  (:metric minimize (total-cost)))
