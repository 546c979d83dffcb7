package instance

// addTraveller adds the one vehicle of the paper's three domains.
func (s *scene) addTraveller(name string) {
	s.addVehicle(name, "vehicle", s.point(s.random))
	s.init.addf("(= (total-time) 0)")
}

func (s *scene) auv() {
	s.addTraveller("v0")
	for _, zone := range s.addZones(1) {
		s.goal.addf("(sampled %s)", zone)
	}
	s.addObstacles()
}

func (s *scene) taxi() {
	s.addTraveller("cab")
	zones := s.addZones(2)
	for _, person := range s.declare("p", s.spec.Passengers.draw(s.random), "person") {
		from := s.random.IntN(len(zones))
		to := (from + 1 + s.random.IntN(len(zones)-1)) % len(zones)
		s.init.addf("(at %s %s)", person, zones[from])
		s.goal.addf("(at %s %s)", person, zones[to])
	}
	s.addObstacles()
}

// rover asks for one result from each zone: soil, rock or an image.
func (s *scene) rover() {
	s.addTraveller("r0")
	zones := s.addZones(1)
	s.objects.addf("bin - store cam - camera colour - mode base - lander target - objective")
	s.init.addf("(soil-lab r0) (rock-lab r0) (store-of bin r0) (empty bin) (on-board cam r0)")
	s.init.addf("(supports cam colour) (calibration-target cam target)")
	// A tenth of the zones, and at least one, see the lander. As many see the calibration target.
	count := 1 + len(zones)/10
	for _, i := range s.random.Perm(len(zones))[:count] {
		s.init.addf("(lander-in-sight base %s)", zones[i])
	}
	for _, i := range s.random.Perm(len(zones))[:count] {
		s.init.addf("(visible-from target %s)", zones[i])
	}
	for _, zone := range zones {
		if result := s.pick([]string{"soil", "rock", "image"}); result == "image" {
			s.objects.addf("view-%s - objective", zone)
			s.init.addf("(visible-from view-%[1]s %[1]s)", zone)
			s.goal.addf("(sent-image view-%s colour)", zone)
		} else {
			s.init.addf("(%s-at %s)", result, zone)
			s.goal.addf("(sent-%s-data %s)", result, zone)
		}
	}
	s.addObstacles()
}

// ocean has a third of its zones imaged by the AUV and the others sampled by the ROV. All end in port.
func (s *scene) ocean() {
	start := s.point(s.random)
	port := s.addRegions("port", s.squares(s.random, 1))[0]
	for _, typeName := range []string{"ship", "auv", "rov"} {
		s.addVehicle(typeName+"0", typeName, start)
		s.goal.addf("(intact %[1]s0) (inside ((x %[1]s0) (y %[1]s0)) %[2]s)", typeName, port)
	}
	s.init.addf("(= (rate ship0) 3) (= (rate auv0) 1) (= (rate rov0) 1) (= (tether rov0) 15)")
	s.init.addf("(aboard auv0 ship0) (aboard rov0 ship0)")
	s.goal.addf("(aboard rov0 ship0)")
	for i, zone := range s.addZones(1) {
		if i%3 == 0 {
			s.goal.addf("(imaged %s)", zone)
		} else {
			s.goal.addf("(sampled %s)", zone)
		}
	}
	s.addObstacles()
}
