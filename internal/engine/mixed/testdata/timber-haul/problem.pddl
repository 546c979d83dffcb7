; Legs are straight, so an exhaustive search over (place, load, trunks left) is exact. It gives elm, yew,
; mill, ash, oak, mill.
; Optimum: 76.9706
(define (problem timber-haul-1)
  (:domain timber-haul)
  (:objects oak ash elm yew - trunk)
  (:init (= (x) 0) (= (y) 0) (= (load) 0) (= (capacity) 10) (= (diesel) 0)
    (lying oak) (= (tx oak) 10) (= (ty oak) 0) (= (weight oak) 6)
    (lying ash) (= (tx ash) 12) (= (ty ash) 5) (= (weight ash) 3)
    (lying elm) (= (tx elm) 4) (= (ty elm) 9) (= (weight elm) 4)
    (lying yew) (= (tx yew) -5) (= (ty yew) 6) (= (weight yew) 5))
  (:parameters-bound (<= -20 ?dx 20) (<= -20 ?dy 20))
  (:goal (and (= (load) 0) (forall (?t - trunk) (not (lying ?t)))))
  (:metric minimize (diesel)))
