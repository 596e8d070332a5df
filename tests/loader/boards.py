"""One small board, in our words and in another program's."""

import csv
import io

from tests.loader.folders import write_game

SETTINGS = 'layout = "ring"\n[anchors]\nstart = "go"\njail = "jail"\n'
SETTINGS += '[options]\nsalary = 200\n[[buildings]]\nname = "house"\nfit = 2\n'
DECKS = {"decks.toml": '[community_chest.gift]\ntext = "Hi"\neffect = "collect"\namount = 5\n'}
OURS = """\
name,kind,group,price,building_cost,rents,amount
Go,go,,,,,
Elm,street,light_blue,60,50,2|10|30,
Chest,community_chest,,,,,
Oak,street,light_blue,80,50,4|20|60,
East,railroad,railroad,200,,25|50,
Jail,jail,,,,,
Toll,tax,,,,,75
Chest,community_chest,,,,,
West,railroad,railroad,200,,25|50,
Go To Jail,go_to_jail,,,,,
"""
ONE_COLUMN_A_LEVEL = """\
Name,Space,Color,Position,Price,PriceBuild,Rent,RentBuild1,RentBuild2,Number
Elm,Property,LightBlue,1,60,50,2,10,30,2
Oak,Property,LightBlue,3,80,50,4,20,60,2
East,Station,None,4,200,0,25,50,0,0
West,Station,None,8,200,0,25,50,0,0
Chest,Chest,None,7,0,0,0,0,0,0
Chest,Chest,None,2,0,0,0,0,0,0
Toll,IncomeTax,None,6,75,0,75,0,0,0
Go,Go,None,0,0,0,0,0,0,0
Go To Jail,GoToJail,None,9,0,0,0,0,0,0
Jail,VisitingJail,None,5,0,0,0,0,0,0
"""


def game_of(folder, board, files=None, settings=SETTINGS):
    return write_game(folder, DECKS | (files or {}), settings=settings, board=board)


def with_column(heading, values, without=None):
    rows = list(csv.reader(io.StringIO(OURS)))
    kept = [i for i, name in enumerate(rows[0]) if name != without]
    cells = [heading, *values.split(",")]
    return "".join(
        ",".join([*(row[i] for i in kept), cell]) + "\n"
        for row, cell in zip(rows, cells, strict=True)
    )
