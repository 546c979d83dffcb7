; A ship, an AUV and a tethered ROV work at once, and keep off the shoals.
; After the ocean mission of Jin et al., except that the ship need not wait for its craft.
(define (domain ocean)
  (:types ship craft - vehicle auv rov - craft zone shoal)
  (:predicates (free ?v - vehicle) (aboard ?c - craft) (afloat ?v - vehicle) (crane-free)
               (imaged ?z - zone) (sampled ?z - zone))
  (:functions (x ?v - vehicle) (y ?v - vehicle) (top-speed ?v - vehicle) (tether) (distance ?a ?b - vehicle))
  (:derived (distance ?a ?b - vehicle) (norm (- (x ?a) (x ?b)) (- (y ?a) (y ?b))))

  (:constraints (and
    (forall (?v - vehicle ?s - shoal) (always (imply (afloat ?v) (not (inside ((x ?v) (y ?v)) ?s)))))
    (forall (?r - rov ?s - ship) (always (imply (afloat ?r) (<= (distance ?r ?s) (tether)))))))

  (:durative-action sail
    :parameters (?v - vehicle ?vx ?vy - number)
    :duration (>= ?duration 0)
    :condition (and (at start (free ?v)) (at start (<= (norm ?vx ?vy) (top-speed ?v))))
    :effect (and (at start (not (free ?v))) (at end (free ?v))
                 (increase (x ?v) (* #t ?vx)) (increase (y ?v) (* #t ?vy))))

  ; A craft has a place only while it is afloat. The launch puts it where the ship then is.
  (:durative-action launch
    :parameters (?c - craft ?s - ship)
    :duration (= ?duration 5)
    :condition (and (at start (aboard ?c)) (at start (crane-free)))
    :effect (and (at start (not (aboard ?c))) (at start (not (crane-free)))
                 (at end (and (crane-free) (afloat ?c) (free ?c) (assign (x ?c) (x ?s)) (assign (y ?c) (y ?s))))))

  (:durative-action recover
    :parameters (?c - craft ?s - ship)
    :duration (= ?duration 8)
    :condition (and (at start (free ?c)) (at start (crane-free)) (over all (<= (distance ?c ?s) 2)))
    :effect (and (at start (not (free ?c))) (at start (not (crane-free)))
                 (at end (and (crane-free) (aboard ?c) (not (afloat ?c))))))

  (:durative-action take-image
    :parameters (?a - auv ?z - zone)
    :duration (= ?duration 4)
    :condition (and (at start (free ?a)) (over all (inside ((x ?a) (y ?a)) ?z)))
    :effect (and (at start (not (free ?a))) (at end (free ?a)) (at end (imaged ?z))))

  (:durative-action take-sample
    :parameters (?r - rov ?z - zone)
    :duration (= ?duration 6)
    :condition (and (at start (free ?r)) (over all (inside ((x ?r) (y ?r)) ?z)))
    :effect (and (at start (not (free ?r))) (at end (free ?r)) (at end (sampled ?z)))))
