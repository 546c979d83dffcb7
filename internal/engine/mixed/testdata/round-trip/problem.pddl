; The fields are far from the origin, where the base starts out. Their inner corners make a square of side 200,000.
; Optimum: 800000
(define (problem far-fields)
  (:domain patrol)
  (:objects a b c d - field)
  (:regions (a (rect 300000 300000 400000 400000)) (b (rect 600000 300000 700000 400000))
            (c (rect 600000 600000 700000 700000)) (d (rect 300000 600000 400000 700000)))
  (:init (= (x) 0) (= (y) 0) (= (base-x) 0) (= (base-y) 0) (= (total-cost) 0))
  (:goal (and (forall (?f - field) (seen ?f)) (= (x) (base-x)) (= (y) (base-y))))
  (:metric minimize (total-cost)))
