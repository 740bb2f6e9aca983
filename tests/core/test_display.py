import likeli as lk


def test_rounding_a_table_does_not_turn_a_small_p_value_into_zero():
    table = lk.coef_table(lk.lm("distance ~ speed", lk.load("cars"))).round(3)
    assert table["pvalue"].tolist() == [0.012, 1.5e-12]  # R: 0.0123 and 1.49e-12
    assert table["se"].tolist() == [6.758, 0.416]
