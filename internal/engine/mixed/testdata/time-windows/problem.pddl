; By enumeration of all 120 orders, each with straight rides and the least waiting. The best is clinic,
; school, bakery, garage, library.
; Optimum: 67.0125
(define (problem time-windows-1)
  (:domain time-windows)
  (:objects bakery clinic school garage library - customer)
  (:init (= (x) 0) (= (y) 0) (= (clock) 0)
    (= (at-x bakery) 4) (= (at-y bakery) 3) (= (opens bakery) 30) (= (closes bakery) 36)
    (= (at-x clinic) 12) (= (at-y clinic) 5) (= (opens clinic) 0) (= (closes clinic) 16)
    (= (at-x school) 10) (= (at-y school) -4) (= (opens school) 24) (= (closes school) 28)
    (= (at-x garage) -3) (= (at-y garage) 8) (= (opens garage) 40) (= (closes garage) 70)
    (= (at-x library) 2) (= (at-y library) -6) (= (opens library) 0) (= (closes library) 60))
  (:goal (and (forall (?c - customer) (served ?c)) (= (x) 0) (= (y) 0)))
  (:metric minimize (clock)))
