; Each run of a best plan covers whole weeks. Of the 128 choices of weeks to produce in, the cheapest makes
; 80 in week 1, 110 in week 4, 60 in week 7.
; Optimum: 480
(define (problem lot-sizing-1)
  (:domain lot-sizing)
  (:objects w1 w2 w3 w4 w5 w6 w7 w8 w9 - week)
  (:init (current w1) (= (stock) 0) (= (setup-fee) 100) (= (holding-rate) 1)
    (follows w2 w1) (= (demand w1) 20) (follows w3 w2) (= (demand w2) 50)
    (follows w4 w3) (= (demand w3) 10) (follows w5 w4) (= (demand w4) 50)
    (follows w6 w5) (= (demand w5) 50) (follows w7 w6) (= (demand w6) 10)
    (follows w8 w7) (= (demand w7) 20) (follows w9 w8) (= (demand w8) 40))
  (:goal (current w9))
  (:metric minimize (total-cost)))
