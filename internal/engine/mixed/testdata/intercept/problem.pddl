; Earliest interception for each of 720 orders.
; Known: 44.552863
(define (problem p) (:domain intercept)
(:objects i0 i1 i2 i3 i4 i5 - item) (:init (= (x) 0) (= (y) 0) (= (tx i0) 20) (= (ty i0) 0) (= (u i0) 0) (= (v i0) 0.8) (= (tx i1) -15) (= (ty i1) 10) (= (u i1) 0.5) (= (v i1) 0.5) (= (tx i2) 0) (= (ty i2) -25) (= (u i2) -0.7) (= (v i2) 0.2) (= (tx i3) 30) (= (ty i3) 30) (= (u i3) -0.9) (= (v i3) 0) (= (tx i4) -30) (= (ty i4) -10) (= (u i4) 0.3) (= (v i4) -0.6) (= (tx i5) 10) (= (ty i5) 15) (= (u i5) 0.6) (= (v i5) 0.6)) (:goal (and (got i0) (got i1) (got i2) (got i3) (got i4) (got i5))) (:metric minimize (total-cost)))
