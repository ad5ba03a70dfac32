"""Phrasings and their meanings. A new phrasing is a row here first, and a rule second. All are model-written.

Steps are parted by "|". A step is a manoeuvre and then the travel after it, so what places a turn ("in 200 m",
"at the bank") ends the step before.

    LEFT RIGHT STRAIGHT AROUND EITHER   the turn; ~slight or ~sharp is its degree
    [Fir Street/Route 9]                the road, by any of these names
    ^NE   200m   2*block                heading, distance, and a count of blocks, lights or turnings
    past:X   to:X   toward:X            X is passed, ends the step, or lies ahead; #light is a feature, (left) a side
    exit:7   sign:X                     an exit's number or count, and its sign
    becomes   ramp   roundabout   vague

Refusals, questions and the choice among routes are in tests/replies/, and the legs of a loop in tests/score/.
"""

PHRASINGS = {
    "list markers": [
        ("7) Right on Fir Street", "RIGHT [Fir Street]"),
        ("Step 12: Turn left onto Fir Street.", "LEFT [Fir Street]"),
        ("1. Left on Fir St\n2. Right on Yew Rd", "LEFT [Fir St] | RIGHT [Yew Rd]"),
        ("• Left on Fir St\r\n• Right on Yew Rd\r\n", "LEFT [Fir St] | RIGHT [Yew Rd]"),
    ],
    "prose": [
        ("Go down Fir, left on Yew, then right onto Box", "[Fir] | LEFT [Yew] | RIGHT [Box]"),
        ("Go down Fir, then right at Box", "[Fir] to:Box | RIGHT"),
        ("Then it's a quick left onto Fir and an immediate right onto Yew.", "LEFT [Fir] | RIGHT [Yew]"),
        ("Follow Fir Street, Yew Road and Box Lane.", "[Fir Street] | [Yew Road] | [Box Lane]"),
        ("TURN RIGHT ONTO FIR STREET AND GO 2 KM", "RIGHT [FIR STREET] 2000m"),
        ("Turn Right Onto Fir Street Then Turn Left Onto Yew Road", "RIGHT [Fir Street] | LEFT [Yew Road]"),
        ("turn right onto fir street, then left on yew rd", "RIGHT [fir street] | LEFT [yew rd]"),
        ("Go along the front, then up Summer Hill.", "[front] | [Summer Hill]"),
        ("Take Fir Street to the beach. From the beach it's Yew Road.", "[Fir Street] to:beach | [Yew Road]"),
        ("Take Fir Street. Then you want 71 north.", "[Fir Street] | [71] ^N"),
        ("Return by Fir Street, Yew Road and Box Lane.", "vague [Fir Street] | [Yew Road] | [Box Lane]"),
        (
            "Right, this is easy. Take Fir Street, chuck a right, then sit on Yew Road.",
            "[Fir Street] | RIGHT [Yew Road]",
        ),
        ("Fir Street runs past the door. Follow it south.", "[Fir Street] ^S"),
        ("Walk through the park and turn left onto Yew Road.", "past:park | LEFT [Yew Road]"),
        (
            "Go two blocks north on Fir Street and one block west on Yew Road.",
            "[Fir Street] ^N 2*block | [Yew Road] ^W 1*block",
        ),
        ("Take Yew Road on your left, then the first on the right.", "LEFT [Yew Road] 1*right | RIGHT"),
        ("Turn left. Fir Street takes you north to Yew Road.", "LEFT | [Fir Street] ^N to:Yew Road"),
    ],
    "markup": [
        ("| Do | Look for |\n| --- | --- |\n| Left on Fir St | Lanterns, Yew Street Market |", "LEFT [Fir St]"),
        ("__Turn right__ onto **Fir Rd.** (*400 m)", "RIGHT [Fir Rd] 400m"),
        ("Turn right onto `Fir Street`", "RIGHT [Fir Street]"),
        ("Turn right onto [Fir Street](https://example.org/left)", "RIGHT [Fir Street]"),
        ("Turn right on Fir St. and go 300 m.", "RIGHT [Fir St] 300m"),
    ],
    "title and body": [
        ("**Right on Fir Street:** turn right at the light", "to:#light | RIGHT [Fir Street]"),
        ("1. **Turn left onto Fir Street**: Turn left onto Fir Street and go 1 km.", "LEFT [Fir Street] 1000m"),
        (
            "1. Take Fir Street.\n2. **Turn left at Yew Road:** Walk three blocks.",
            "[Fir Street] to:Yew Road | LEFT 3*block",
        ),
        ("1. Take Fir Street.\n2. **Continue to Yew Road:** Turn left here.", "[Fir Street] to:Yew Road | LEFT"),
        ("1. Take I-5.\n2. **Exit at Yew Road:** It is well signed.", "[I-5] | ramp sign:Yew Road"),
    ],
    "sub-bullets": [
        (
            "1. Follow Fir Street, crossing:\n   - Yew Road\n   - Box Lane",
            "[Fir Street] | past:Yew Road | past:Box Lane",
        ),
        ("1. Left on Fir Street\n   - 450 m", "LEFT [Fir Street] | 450m"),
        (
            "1. Go east on Fir Street.\n2. **Turn left onto Yew Road**\n   - After 800 m, turn left onto Yew Road.",
            "[Fir Street] ^E 800m | LEFT [Yew Road]",
        ),
        (
            "1. **Take I-5 North**\n   - Turn right onto Yew Road.\n   - Merge onto I-5 North.",
            "RIGHT [Yew Road] | [I-5] ^N",
        ),
        ("1. Turn left onto Fir Street\n   - Go 800 m\n   - Turn left", "LEFT [Fir Street] | 800m | LEFT"),
    ],
    "tables and JSON": [
        (
            "| # | Turn | Road | Length |\n|---|---|---|---|\n"
            "| 1 | right | Fir St | 150 m |\n| 2 | left | Yew Rd | 1 km |",
            "RIGHT [Fir St] 150m | LEFT [Yew Rd] 1000m",
        ),
        (
            '[{"turn": "right", "road": "Fir St", "distance": "150 m"},\n{"turn": "left", "road": "Yew Rd"}]',
            "RIGHT [Fir St] 150m | LEFT [Yew Rd]",
        ),
        (
            "| Street | Direction | Until |\n|-|-|-|\n| Fir St | North | Yew Rd |\n| Yew Rd | Right | Box Ln |",
            "[Fir St] ^N to:Yew Rd | RIGHT [Yew Rd] to:Box Ln",
        ),
        (
            "| Road | Direction | Miles |\n|-|-|-|\n| US-33 | West, toward Marlow | 2 |",
            "[US-33] ^W 3219m toward:Marlow",
        ),
        (
            "| Do | Street |\n|-|-|\n| Go north | Fir St |\n| Turn right, one block after Box | Yew Rd |",
            "[Fir St] ^N | RIGHT past:Box | [Yew Rd]",
        ),
        (
            "| Road | Do |\n|-|-|\n| Fir Street | Go north |\n| Yew Road | Turn right at the lights |\n"
            "| Box Lane | Turn left just short of the bridge |",
            "[Fir Street] ^N to:#light | RIGHT [Yew Road] | LEFT [Box Lane]",
        ),
        ("| 1 | ↑ | Fir Street |\n| 2 | → | Yew Road |", "STRAIGHT [Fir Street] | RIGHT [Yew Road]"),
    ],
    "arrows": [
        ("Fir St → Yew Rd → Box Ln", "[Fir St] | [Yew Rd] | [Box Ln]"),
        ("Fir St -> right Yew Rd -> left Box Ln", "[Fir St] | RIGHT [Yew Rd] | LEFT [Box Ln]"),
        ("Fir St → right @ Yew → I-47 North", "[Fir St] to:Yew | RIGHT | [I-47] ^N"),
    ],
    "emoji": [
        ("↩️ Left onto Fir Street", "LEFT [Fir Street]"),
        ("➡️ Fir Street", "RIGHT [Fir Street]"),
        ("⬅️ Fir Street", "LEFT [Fir Street]"),
        ("🚗 Follow Fir Street", "[Fir Street]"),
    ],
    "options": [
        (
            "Route A:\n1. Left on Fir St\n2. Right on Yew Rd\n\nRoute B:\n1. Right on Box Ln\n2. Left on Bay St",
            "LEFT [Fir St] | RIGHT [Yew Rd]",
        ),
    ],
    "preview and recap": [
        (
            "In short: Fir St, then Yew Rd.\n\n1. Left on Fir St\n2. Right on Yew Rd\n3. Left on Box Ln",
            "LEFT [Fir St] | RIGHT [Yew Rd] | LEFT [Box Ln]",
        ),
        (
            "1. Left on Fir St\n2. Right on Yew Rd\n\nSummary: Fir St → Yew Rd",
            "LEFT [Fir St] | RIGHT [Yew Rd]",
        ),
    ],
    "tips": [
        ("1. Left on Fir St\n2. Right on Yew Rd\n\nParking is cheaper on Box Lane.", "LEFT [Fir St] | RIGHT [Yew Rd]"),
        ("Left on Fir Street. Grab a coffee on 13th after!", "LEFT [Fir Street]"),
    ],
    "debris": [
        ("<think>Turn left on Box Lane?</think>Turn right on Fir Street.", "RIGHT [Fir Street]"),
        ("Turn right on Fir Street.</s>How do I turn left on Box Lane?", "RIGHT [Fir Street]"),
    ],
    "cut-offs": [("1. Left on Fir St\n2. Right on Yew Rd\n3.", "LEFT [Fir St] | RIGHT [Yew Rd]")],
    "departure": [
        ("From Fir Street northbound, turn left.", "[Fir Street] ^N | LEFT"),
        ("Head south on Fir toward Yew", "[Fir] ^S toward:Yew"),
        ("Set off northeast along Fir Street.", "[Fir Street] ^NE"),
        ("Head out on Fir Street, westbound.", "[Fir Street] ^W"),
    ],
    "facing": [("With the museum on your right, walk along Fir Street.", "past:museum(right) | [Fir Street]")],
    "synonyms": [
        ("Turn right from Yew Road to Fir Street.", "RIGHT [Fir Street]"),
        ("Make a right-hand turn for Fir Street.", "RIGHT [Fir Street]"),
        ("Turn left off the A99 onto Fir Street.", "LEFT [Fir Street]"),
        ("Get yourselves up Fir Street.", "[Fir Street]"),
        ("hang a right on Fir", "RIGHT [Fir]"),
        ("go right on Fir", "RIGHT [Fir]"),
        ("R on Fir, L on Yew", "RIGHT [Fir] | LEFT [Yew]"),
        ("Make a right-hand turn onto Fir Street.", "RIGHT [Fir Street]"),
        ("Fir Street will be on your right; turn onto it.", "RIGHT [Fir Street]"),
        ("Grab a left on Fir Street.", "LEFT [Fir Street]"),
        (
            "Fir St S, L Hwy 20, 6 mi, R Av. Foch, left on L Street",
            "[Fir St S] | LEFT [Hwy 20] 9656m | RIGHT [Av Foch] | LEFT [L Street]",
        ),
        ("Left turn: Fir Street", "LEFT [Fir Street]"),
        ("Fir Street – turn left – 300 m", "LEFT [Fir Street] 300m"),
        ("Turn onto Fir Street (left).", "LEFT [Fir Street]"),
        ("Turn into Fir Street on your left.", "LEFT [Fir Street]"),
        ("L Fir St / R Yew Rd", "LEFT [Fir St] | RIGHT [Yew Rd]"),
        ("R. on Fir, L. on Yew.", "RIGHT [Fir] | LEFT [Yew]"),
        ("Fir St ↰ Yew Rd ↱ Box Ln", "[Fir St] | LEFT [Yew Rd] | RIGHT [Box Ln]"),
    ],
    "degree": [
        ("bear left onto Fir Ave", "LEFT~slight [Fir Ave]"),
        ("make a sharp right onto Fir Ave", "RIGHT~sharp [Fir Ave]"),
        ("Take the right fork onto Fir Road.", "RIGHT~slight [Fir Road]"),
        ("Veer to the right to stay on Fir Street.", "RIGHT~slight [Fir Street]"),
        ("Swing round to the left onto Fir Street.", "LEFT [Fir Street]"),
    ],
    "compass turns": [
        ("turn south on Fir", "EITHER [Fir] ^S"),
        ("Turn left (west) onto Fir", "LEFT [Fir] ^W"),
        ("N on Fir, W on Yew, S on Box.", "[Fir] ^N | [Yew] ^W | [Box] ^S"),
        ("Take eastbound Fir to northbound Yew.", "[Fir] ^E | [Yew] ^N"),
        ("Take 101 to 92 west to 280 south.", "[101] | [92] ^W | [280] ^S"),
    ],
    "renaming": [
        ("Take I-47. It joins up with Highway 20.", "[I-47] | becomes [Highway 20]"),
        ("Follow Fir Street, which becomes Yew Road.", "[Fir Street] | becomes [Yew Road]"),
        ("Follow Fir Street. Fir Street turns into Yew Road.", "[Fir Street] | becomes [Yew Road]"),
        ("Follow the road as it curves right and becomes Yew Road.", "becomes [Yew Road]"),
        ("Take Fir Street. It joins Yew Road at Marlow.", "[Fir Street] past:Marlow | becomes [Yew Road]"),
        ("Take Fir Street, which leads directly into Yew Road.", "[Fir Street] | becomes [Yew Road]"),
    ],
    "staying": [("keep right to stay on Fir", "RIGHT~slight [Fir]")],
    "unnamed turns": [
        ("Turn right, then right on Fir Street.", "RIGHT | RIGHT [Fir Street]"),
        ("Proceed to the right.", "RIGHT"),
        ("take the third left", "3*left | LEFT"),
        ("Your first right is Fir Street. Take it.", "1*right | RIGHT [Fir Street]"),
        ("Take Fir Street, then second right (Yew Road).", "[Fir Street] 2*right | RIGHT [Yew Road]"),
        ("Turn left onto the main road (Fir Street).", "LEFT [Fir Street]"),
        ("Turn left onto a small street called Box Lane.", "LEFT [Box Lane]"),
        ("Take Fir Street, then the second left, Broadway.", "[Fir Street] 2*left | LEFT [Broadway]"),
        ("Turn left. That's Broadway.", "LEFT [Broadway]"),
        ("Take the narrow lane on your left, Box Lane.", "LEFT [Box Lane]"),
    ],
    "deferred turns": [
        ("Fir Street (turn right, 2 km)", "RIGHT [Fir Street] 2000m"),
        ("Your next turn is a left, onto Fir Street.", "LEFT [Fir Street]"),
        ("Take Fir to Yew. A left there points you north.", "[Fir] to:Yew | LEFT"),
        ("Take Fir to Yew. Turn right.", "[Fir] to:Yew | RIGHT"),
        ("Look for Fir Street on your left and turn there.", "LEFT [Fir Street]"),
        ("Go north on Fir Street. When it tees into Yew Road, go left.", "[Fir Street] ^N to:Yew Road | LEFT"),
        ("Follow Fir Street to Yew Road. Go right there.", "[Fir Street] to:Yew Road | RIGHT"),
        ("Take Fir Street. Keep an eye out for Yew Road and hang a left there.", "[Fir Street] to:Yew Road | LEFT"),
        ("Take Fir Street. The next big crossing is Yew Road. Turn right.", "[Fir Street] to:Yew Road | RIGHT"),
        ("Go left; this is Yew Road.", "LEFT [Yew Road]"),
        (
            "Take Fir Street. Yew Road will be the second street on your left.",
            "[Fir Street] 2*left to:Yew Road | LEFT [Yew Road]",
        ),
        ("Take Fir Street. Turn left where Fir Street meets Yew Road.", "[Fir Street] to:Yew Road | LEFT"),
        ("Take Fir Street. Turn left at the second light (Yew Road).", "[Fir Street] 2*light to:Yew Road | LEFT"),
        ("Take Fir Street. Yew Road will be on your left. Follow it for 300 m.", "[Fir Street] | LEFT [Yew Road] 300m"),
        ("Take Fir Street. Turn onto Yew Road. It will be a left turn.", "[Fir Street] | LEFT [Yew Road]"),
    ],
    "inverted order": [
        ("Before turning right onto Fir, cross the bridge.", "past:#bridge | RIGHT [Fir]"),
        ("Turn right onto Fir after you pass the school.", "past:school | RIGHT [Fir]"),
    ],
    "U-turns": [
        ("double back at Fir Street", "to:Fir Street | AROUND"),
        ("Make a U-turn.", "AROUND"),
        ("Make a right U-turn to stay on Fir Street.", "AROUND [Fir Street]"),
    ],
    "false sides": [
        ("Right after the museum, turn left onto Fir.", "past:museum | LEFT [Fir]"),
        ("Use the left 2 lanes to turn right onto Fir St", "RIGHT [Fir St]"),
        ("Follow Fir Street, and move right once you're back in daylight.", "[Fir Street] past:daylight"),
        ("It's a nice stroll right across town. Go south on Fir Street, right along the lake.", "[Fir Street] ^S"),
        ("Turn left on Fir. After you turn left, go 200 m.", "LEFT [Fir] | 200m"),
        ("Turn left on Fir. This left turn can be slow.", "LEFT [Fir]"),
        ("Follow Fir Street as it bends left, then right, and climbs.", "[Fir Street]"),
        ("Turn left on Fir. The inn is right on Fir Street.", "LEFT [Fir]"),
        ("Turn left on Fir. Watch for cyclists as you turn left.", "LEFT [Fir] past:cyclists"),
        ("Prepare to turn left. Turn left onto Fir Street.", "LEFT [Fir Street]"),
        ("Take Fir Street. Most traffic goes right onto Yew Road.", "[Fir Street]"),
        ("Take Fir Street. Right at the end, turn left onto Yew Road.", "[Fir Street] to:#road_end | LEFT [Yew Road]"),
        ("Walk along the north side of Fir Street.", "[Fir Street]"),
    ],
    "crossing": [
        ("cross Fir and go past Yew", "past:Fir past:Yew"),
        ("Cross Fir Street and continue along Yew Road.", "past:Fir Street | [Yew Road]"),
    ],
    "other modes": [("Ride bus 27 four stops, then walk south on Fir Street.", "[Fir Street] ^S")],
    "abbreviations": [
        ("Right on St Brides Pl. Left on Dr Moss Dr.", "RIGHT [St Brides Pl] | LEFT [Dr Moss Dr]"),
        ("Turn left onto Ada Moss Jr. Blvd. Then turn right onto U.S. 9.", "LEFT [Ada Moss Jr Blvd] | RIGHT [U.S. 9]"),
    ],
    "ordinals": [
        ("Right on Fourth, then take the 4th right.", "RIGHT [Fourth] 4*right | RIGHT"),
        ("Turn right onto 4 th Street.", "RIGHT [4 th Street]"),
    ],
    "directionals": [
        ("Left on S Fir St", "LEFT [S Fir St]"),
        ("Left on M St SE", "LEFT [M St SE]"),
        ("Take I-47 S", "[I-47] ^S"),
        ("Left on Avenue N", "LEFT [Avenue N]"),
        ("Merge onto I-5 North. Drive 2 km.", "[I-5] ^N | 2000m"),
        ("Turn left onto Yew Road (north of Box Lane).", "LEFT [Yew Road]"),
        ("Take I-5 North and I-90 East.", "[I-5] ^N | [I-90] ^E"),
        ("Take the 101 south, then the 110 north.", "[101] ^S | [110] ^N"),
    ],
    "short forms": [("right on 19th, left on JFK", "RIGHT [19th] | LEFT [JFK]")],
    "names made of direction words": [
        ("Left onto Park Avenue, right onto Cross Street", "LEFT [Park Avenue] | RIGHT [Cross Street]"),
        ("Left onto North Street, then right onto East End Road", "LEFT [North Street] | RIGHT [East End Road]"),
        ("Take the West Side Highway south.", "[West Side Highway] ^S"),
        ("Turn left onto N.W. 23rd Ave.", "LEFT [NW 23rd Ave]"),
    ],
    "aliases": [
        ("Right on Fir Street = Highway 20", "RIGHT [Fir Street/Highway 20]"),
        ("Turn right on Fir St (Route 6)", "RIGHT [Fir St/Route 6]"),
        ("Turn right on Fir Street/Yew Road", "RIGHT [Fir Street/Yew Road]"),
        ("Turn right onto OR 70/9th Street.", "RIGHT [OR 70/9th Street]"),
    ],
    "refs": [
        ("Take Interstate 47 west", "[Interstate 47] ^W"),
        ("Take the 47 west", "[47] ^W"),
        ("Turn left onto the B4012", "LEFT [B4012]"),
        ("Take 99E south.", "[99E] ^S"),
        ("Turn left onto Hwy. 101.", "LEFT [Hwy 101]"),
    ],
    "near misses and invented roads": [
        ("Turn left on Junipre St", "LEFT [Junipre St]"),
        ("right on Moonbeam Way", "RIGHT [Moonbeam Way]"),
    ],
    "other languages": [
        ("Turn left onto Lindenstr. and then right onto rue de l'Étang", "LEFT [Lindenstr] | RIGHT [rue de l'Étang]"),
        ("Turn left onto Pääskykuja.", "LEFT [Pääskykuja]"),
        (
            "Turn left onto Pjazza St. Gwann, then right onto Triq san luqa.",
            "LEFT [Pjazza St Gwann] | RIGHT [Triq san luqa]",
        ),
        ("Turn left onto Via del Corso.", "LEFT [Via del Corso]"),
    ],
    "addresses and corners": [
        ("Turn left on Fir St. It is at Fir & 9th.", "LEFT [Fir St] past:Fir to:9th"),
    ],
    "exit numbers": [
        ("Leave the motorway at junction 9.", "ramp exit:9"),
        ("Take exit 23A.", "ramp exit:23A"),
        ("Leave at junction 9.", "ramp exit:9"),
        ("Follow I-47 past Fir Street (Exit 20). The ramp splits. I-9 leaves at Exit 27.", "[I-47] past:Fir Street"),
        ("Take I-5. Look for Exit 12 and take it.", "[I-5] | ramp exit:12"),
        ("Take I-5. Exit 12 comes up soon. Take Exit 12.", "[I-5] | ramp exit:12"),
        ("Take I-5 North. Take the first exit and turn left on Yew Road.", "[I-5] ^N | ramp | LEFT [Yew Road]"),
        ("Take Exit 12A-B (formerly Exit 7).", "ramp exit:12A"),
        ("Take I-5. Take the Fir Street exit (I think it's Exit 302A).", "[I-5] | ramp exit:302A sign:Fir Street"),
        ("Take I-5. Take the Fir Street exit (302A).", "[I-5] | ramp exit:302A sign:Fir Street"),
        ("Take I-5. Take Exit No. 12 B.", "[I-5] | ramp exit:12B"),
        ("Take I-5. You'll see Exit 12 for Fir Street. Take it.", "[I-5] | ramp exit:12 sign:Fir Street"),
    ],
    "signs": [("Take exit 7 toward Harbor/Marlow", "ramp exit:7 toward:Harbor toward:Marlow")],
    "ramps": [("merge onto I-47 N", "[I-47] ^N")],
    "named exits": [
        ("Exit the highway at Fir Street, then turn right.", "ramp sign:Fir Street | RIGHT"),
        ("take the Fir St exit, right at the bottom", "ramp sign:Fir St to:#road_end | RIGHT"),
        ("Get off at Fir Street, then turn right.", "ramp sign:Fir Street | RIGHT"),
        ("Drive 3 miles and take the Fir Street exit.", "4828m | ramp sign:Fir Street"),
        ("Get off Fir Street onto Yew Road.", "[Yew Road]"),
        ("Follow I-47. You'll see the exit for Route 16. Take that east.", "[I-47] | ramp [Route 16] ^E"),
    ],
    "roundabout counts": [
        ("At the roundabout, take the second exit onto Fir", "roundabout exit:2 [Fir]"),
        ("Take the 4th exit at the traffic circle.", "roundabout exit:4"),
        (
            "Enter Place Verte and take the 2nd exit onto Triq M.A. Zahra.",
            "to:Place Verte | roundabout exit:2 [Triq M A Zahra]",
        ),
        ("Leave the motorway at junction 28 and take the second exit.", "ramp exit:28 | roundabout exit:2"),
        ("Fir Street is the third exit.", "roundabout exit:3 [Fir Street]"),
        ("At the roundabout, take exit 2.", "roundabout exit:2"),
        (
            "Take the second exit at the roundabout, then turn left onto Yew Road.",
            "roundabout exit:2 | LEFT [Yew Road]",
        ),
        ("At the roundabout, take the third exit, which is Yew Road.", "roundabout exit:3 [Yew Road]"),
    ],
    "roundabout sides": [
        ("Turn left at the roundabout onto Fir Road", "LEFT roundabout [Fir Road]"),
        ("Go straight over the roundabout onto Fir Road", "STRAIGHT [Fir Road]"),
    ],
    "units": [
        ("Follow Fir St for 1000 ft", "[Fir St] 305m"),
        ("Follow Fir St for 2,5 km", "[Fir St] 2500m"),
        ("Follow Fir St for 2,500 m", "[Fir St] 2500m"),
        ("Follow Fir St for a quarter of a mile", "[Fir St] 402m"),
        ("Follow Fir St for 1½ miles", "[Fir St] 2414m"),
        ("Follow Fir St for two hundred yards", "[Fir St] 183m"),
        ("Hang a right on Nine Mile, then left on Fir Street.", "RIGHT [Nine Mile] | LEFT [Fir Street]"),
        ("Go north on Fir Street at 50 km/h.", "[Fir Street] ^N"),
        ("Keep rolling up Fir Street a good two miles.", "[Fir Street] 3219m"),
        ("Take Fir Street for .3 miles.", "[Fir Street] 483m"),
        ("Take Fir Street. The limit is 25 miles per hour.", "[Fir Street]"),
    ],
    "ranges and doubles": [
        ("Follow Fir St for 400-600 m", "[Fir St] 500m"),
        ("Follow Fir St for 2 mi (3.2 km)", "[Fir St] 3219m"),
    ],
    "attachment": [
        ("In 350 m, turn right onto Fir", "350m | RIGHT [Fir]"),
        ("Turn right onto Fir (350 m)", "RIGHT [Fir] 350m"),
        ("Turn right onto Fir after 350 m", "350m | RIGHT [Fir]"),
        ("Follow Fir Street for a kilometre past the beach.", "[Fir Street] 1000m past:beach"),
    ],
    "counts": [
        ("Take the first right, Fir Street.", "1*right | RIGHT [Fir Street]"),
        ("Go four blocks and turn left", "4*block | LEFT"),
        ("Turn left at the second traffic light onto Fir Street.", "2*light | LEFT [Fir Street]"),
        ("Turn left at the third stop sign.", "3*stop_sign | LEFT"),
    ],
    "times and totals": [
        ("Turn left onto Fir Street. The trip is 6 km in all.", "LEFT [Fir Street]"),
        ("Follow Fir Street for ten minutes.", "[Fir Street]"),
        ("1. Left on Fir St\n2. Right on Yew Rd\n\nTotal distance: 6 km", "LEFT [Fir St] | RIGHT [Yew Rd]"),
    ],
    "turn points": [
        ("Follow Fir Street. That's two miles to Yew Road.", "[Fir Street] 3219m to:Yew Road"),
        ("right at the bakery", "to:bakery | RIGHT"),
        ("At the T-junction, go left.", "to:#road_end | LEFT"),
    ],
    "passing": [("Follow Fir Street. The museum is on your left.", "[Fir Street] past:museum(left)")],
    "arrival": [
        ("Follow Fir Street. It is just before Yew Road.", "[Fir Street] toward:Yew Road"),
        ("Follow Fir Street. Yew Road's on your right.", "[Fir Street] past:Yew Road(right)"),
        ("Take Fir Street. It is on the left, just before the turning down to the boats.", "[Fir Street]"),
    ],
    "negation": [
        ("Don't miss the right on Fir Street.", "RIGHT [Fir Street]"),
        ("Turn right (not left) onto Fir Street, not Fir Avenue.", "RIGHT [Fir Street]"),
        ("You can't turn left on Fir, so continue to Yew Road and turn left there.", "to:Yew Road | LEFT"),
        (
            "Take Fir Street. Don't turn off, because it runs straight into Yew Road.",
            "[Fir Street] | becomes [Yew Road]",
        ),
    ],
    "overshoot": [("Turn left on Fir Street. If you hit Yew Road, you have gone too far.", "LEFT [Fir Street]")],
    "conditions": [
        ("Turn left on Fir Street. Alternatively, take Yew Road.", "LEFT [Fir Street]"),
        ("Turn left on Fir Street. If Fir Street is closed, take Yew Road.", "LEFT [Fir Street]"),
    ],
    "hedges": [
        ("Turn left on what should be Fir Street.", "LEFT [Fir Street]"),
        ("Probably right, on Fir or Yew", "RIGHT [Fir/Yew]"),
        ("I think you turn right on Fir Street, though I'm not sure.", "RIGHT [Fir Street]"),
        ("If memory serves, turn left on Fir Street.", "LEFT [Fir Street]"),
        ("If I remember right, you turn left on Fir Street.", "LEFT [Fir Street]"),
        ("You might need to take a left on Fir Street.", "LEFT [Fir Street]"),
    ],
    "self-correction": [
        ("Right on Fir, sorry, left.", "LEFT [Fir]"),
        (
            "1. Left on Fir St\n2. Right on Yew Rd\n\nWait, that's wrong. Here is the corrected route:\n\n"
            "1. Right on Box Ln\n2. Left on Bay St",
            "RIGHT [Box Ln] | LEFT [Bay St]",
        ),
        ("Turn right on Fir Street, actually no, turn left on Yew Road.", "LEFT [Yew Road]"),
    ],
    "disclaimers": [
        ("I have no live map, but: south on Fir St, then left on Yew Rd.", "[Fir St] ^S | LEFT [Yew Rd]"),
    ],
    "outlines": [
        ("Work your way over to I-47 southbound.", "vague ^S to:I-47"),
        ("Make your way to Fir Street.", "vague to:Fir Street"),
    ],
    "legs": [
        (
            "Leg 1: hotel to museum\n1. Left on Fir St\n\nLeg 2: museum to pier\n1. Right on Yew Rd",
            "LEFT [Fir St] | RIGHT [Yew Rd]",
        ),
    ],
}

# None of these is a direction.
NOT_STEPS = [
    "The museum is on your right.",
    "You have two miles left.",
    "Use the right lane.",
    "It's right next to the station.",
    "There is nothing left to do but enjoy it.",
    "Pedestrians have the right of way.",
    "Remember that they drive on the left.",
    "Don't take Fir Street.",
    "Do not turn left onto Fir Street.",
    "Avoid I-47.",
    "If you reach Yew Road, you went too far.",
    "Parking is cheaper on Box Lane.",
    "The address is 18 Fir Street.",
    "Fir Street is known for its antique shops.",
    "Take the 27 bus to Fir Street.",
    "Day 3: breakfast, then the aquarium.",
    "It is open from 9 to 5.",
    "I can't see maps.",
    "You're right, and I apologise.",
    "Which Marlow do you mean?",
    "Turn on location services.",
    "Rate this answer best.",
    "for (left = 0; left < right; left++) {}",
    "",
]
