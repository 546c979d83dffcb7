; 60 litres at 60 degrees and 40 at 10 make 40 degrees, which has no value while the tank is empty.
; Optimum: 220
(define (problem bath)
  (:domain tank)
  (:objects hot cold - tap)
  (:parameters-bound (<= 0 ?litres 25))
  (:init (= (volume) 0) (= (warmth) 0)
         (= (degrees hot) 60) (= (price hot) 3)
         (= (degrees cold) 10) (= (price cold) 1))
  (:goal (and (= (volume) 100) (= (/ (warmth) (volume)) 40)))
  (:metric minimize (total-cost)))
