(** The tactic [by_evaluation], which decides comparisons of formulas that hold no variable. *)
From Coq Require Import Lra.
From Interval Require Import Tactic.
From MTL Require Import Definitions.

Lemma dual_one p : p = 1 -> dual (Fin p) = Inf.
Proof. intros. simpl. now destruct Req_EM_T. Qed.

Lemma dual_other p : p < 1 \/ 1 < p -> dual (Fin p) = Fin (p / (p - 1)).
Proof. intros. simpl. destruct Req_EM_T; [lra | reflexivity]. Qed.

Lemma dual_twice p : 1 < p -> dual (dual (Fin p)) = Fin p.
Proof.
  intros Hp. rewrite dual_other by lra. rewrite dual_other.
  - f_equal. field. lra.
  - right. apply Rmult_lt_reg_r with (p - 1); [lra | field_simplify; lra].
Qed.

Lemma power_positive x p : 0 < x -> power x p = exp (p * ln x).
Proof. intros. unfold power. destruct Rle_dec; [lra | reflexivity]. Qed.

Lemma floor_between x z : IZR z <= x < IZR z + 1 -> floor x = IZR z.
Proof.
  intros Hx. unfold floor, Int_part. rewrite <- (up_tech x z); rewrite ?plus_IZR; try lra.
  f_equal. ring.
Qed.

(** Rational arithmetic settles ties, and interval arithmetic the rest. *)
Ltac compare :=
  first [lra | interval | apply Rminus_le; interval | apply Rminus_lt; interval].

(** Succeeds on a term that [compare] can read. *)
Ltac is_plain term :=
  lazymatch term with
  | context [Rmin] => fail | context [Rmax] => fail | context [dual] => fail
  | context [power] => fail | context [floor] => fail
  | _ => idtac
  end.

Ltac find_floor x z :=
  first [ rewrite (floor_between x z) by (split; compare)
        | lazymatch z with 100%Z => fail | _ => idtac end;
          let next := eval compute in (z + 1)%Z in find_floor x next ].

(** Replaces one innermost case distinction by the case that holds. *)
Ltac resolve_one :=
  match goal with
  | |- context [dual Inf] => change (dual Inf) with (Fin 1)
  | |- context [dual (dual (Fin ?p))] => is_plain p; rewrite (dual_twice p) by compare
  | |- context [dual (Fin ?p)] =>
      is_plain p;
      first [ rewrite (dual_one p) by lra
            | rewrite (dual_other p) by (right; compare)
            | rewrite (dual_other p) by (left; compare) ]
  | |- context [ext_le ?a ?b] => is_plain (a, b); progress cbn [ext_le]
  | |- context [Rmin ?a ?b] =>
      is_plain (a, b);
      first [rewrite (Rmin_left a b) by compare | rewrite (Rmin_right a b) by compare]
  | |- context [Rmax ?a ?b] =>
      is_plain (a, b);
      first [rewrite (Rmax_left a b) by compare | rewrite (Rmax_right a b) by compare]
  | |- context [power ?x ?p] => is_plain x; rewrite (power_positive x p) by compare
  | |- context [floor ?x] => is_plain x; find_floor x 0%Z
  end.

Ltac evaluate :=
  cbv zeta; rewrite ?INR_IZR_INZ; cbn [Z.of_nat Pos.of_succ_nat Pos.succ]; rewrite ?ln_1;
  repeat (cbn [ext_le ext_inv ext_min ext_max ext_scale finite]; try resolve_one).

Ltac decide_proposition :=
  lazymatch goal with
  | |- True => exact I
  | |- _ /\ _ => split; decide_proposition
  | |- _ \/ _ => first [left; decide_proposition | right; decide_proposition]
  | |- @eq exponent _ _ => first [reflexivity | f_equal; lra]
  | |- ~ (_ <= _) => apply Rlt_not_le; compare
  | |- ~ _ => first [discriminate | tauto | lra]
  | |- _ => compare
  end.

Ltac by_evaluation := evaluate; decide_proposition.
