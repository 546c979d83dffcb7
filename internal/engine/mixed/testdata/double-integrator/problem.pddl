; Covering 25 from rest to rest in 10 seconds takes full thrust throughout (fuel 10), and puts the craft at
; x = 8 after 4 seconds and x = 17 after 6. It cannot get below the panel by then, so y must be 2.8 at both.
; That needs a speed of 2.8 / 3.5 = 0.8 up and then down, each started and stopped: fuel 3.2.
; Optimum: 13.2
(define (problem double-integrator-1)
  (:domain double-integrator)
  (:objects panel - debris)
  (:regions (panel (rect 8 -10 17 2.8)))
  (:init (= (x) 0) (= (y) 0) (= (vx) 0) (= (vy) 0) (= (seconds-left) 10) (= (fuel-used) 0))
  (:parameters-bound (<= -1 ?ax 1) (<= -1 ?ay 1))
  (:goal (and (= (x) 25) (= (y) 0) (= (vx) 0) (= (vy) 0)))
  (:metric minimize (fuel-used)))
