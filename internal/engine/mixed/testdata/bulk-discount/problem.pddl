; 100 of flour cost 350, less than 80 at 400. 30 of salt cost 60, less than 100 at 140. Two fees add 10.
; Optimum: 420
(define (problem bulk-discount-1)
  (:domain bulk-discount)
  (:objects flour salt - item)
  (:init (= (stock flour) 0) (= (price flour) 5) (= (stock salt) 0) (= (price salt) 2) (= (spent) 0))
  (:goal (and (>= (stock flour) 80) (>= (stock salt) 30)))
  (:metric minimize (spent)))
