(** Hoeffding's lemma: a variable with a range of width c has E exp X <= exp (E X + c^2 / 8). *)
From Coquelicot Require Import Rcomplements Hierarchy Derive AutoDerive.
From MTL Require Export Zhang.Independence.

Lemma falls_from_zero (f f' : R -> R) h :
  (forall x, is_derive f x (f' x)) -> (forall x, 0 <= x -> f' x <= 0) -> 0 <= h -> f h <= f 0.
Proof.
  intros Hderive Hslope [Hh|<-]; [|lra].
  destruct (MVT_cor2 f f' 0 h Hh) as (x & Hmean & Hx).
  - intros x _. now apply is_derive_Reals.
  - specialize (Hslope x ltac:(lra)). nra.
Qed.

(** The case of two values. The logarithm of the left side has the second derivative
    tilt (1 - tilt), which is at most 1/4. *)
Lemma two_values p h : 0 <= p <= 1 -> 0 <= h -> 1 - p + p * exp h <= exp (p * h + h * h / 8).
Proof.
  intros Hp Hh.
  assert (Hpositive : forall x, 0 < 1 - p + p * exp x) by (intros x; pose proof (exp_pos x); nra).
  set (tilt := fun x => p * exp x / (1 - p + p * exp x)).
  set (gap := fun x => ln (1 - p + p * exp x) - p * x - x * x / 8).
  set (slope := fun x => tilt x - p - x / 4).
  assert (Hslope : forall x, 0 <= x -> slope x <= 0).
  { intros y Hy. replace 0 with (slope 0) by (unfold slope, tilt; rewrite exp_0; field; lra).
    apply (falls_from_zero slope (fun x => tilt x * (1 - tilt x) - / 4)); [..|assumption].
    - intros x. specialize (Hpositive x). unfold slope, tilt. auto_derive; [lra|field; lra].
    - intros x _. pose proof (pow2_ge_0 (tilt x - / 2)). lra. }
  assert (Hgap : gap h <= gap 0).
  { apply (falls_from_zero gap slope); [|assumption..].
    intros x. specialize (Hpositive x). unfold gap, slope, tilt. auto_derive; [lra|field; lra]. }
  unfold gap in Hgap. replace (1 - p + p * exp 0) with 1 in Hgap by (rewrite exp_0; ring).
  rewrite ln_1 in Hgap. rewrite <- (exp_ln _ (Hpositive h)). apply exp_le. lra.
Qed.

Lemma range_of_width {A} (some : A) (X : A -> R) c :
  (forall a b, X a - X b <= c) -> exists low, forall a, low <= X a <= low + c.
Proof.
  intros Hwidth. set (values := fun v => exists a, v = X a).
  assert (Hbound : forall a v, values v -> v <= X a + c).
  { intros a v [b ->]. specialize (Hwidth b a). lra. }
  destruct (sup_is_lub values (X some) _ (ex_intro _ some eq_refl) (Hbound some))
    as [Hupper Hleast].
  exists (sup values - c). intros a.
  pose proof (Hupper (X a) (ex_intro _ a eq_refl)). pose proof (Hleast _ (Hbound a)). lra.
Qed.

Theorem hoeffding {A E} (H : @expect A E) (some : A) X c : 0 < c ->
  (forall a b, X a - X b <= c) -> E (fun a => exp (X a)) <= exp (E X + c * c / 8).
Proof.
  intros Hc Hwidth. destruct (range_of_width some X c Hwidth) as [low Hrange].
  (* X is low + c share, and exp lies below its chord. *)
  set (share := fun a => / c * (X a - low)).
  assert (HX : forall a, X a = low + c * share a) by (intros a; unfold share; field; lra).
  assert (Hshare : forall a, 0 <= share a <= 1).
  { intros a. specialize (Hrange a). specialize (HX a). nra. }
  assert (Hmean : 0 <= E share <= 1).
  { split; [rewrite <- (E_const H 0); apply (E_le H)|apply (E_at_most H)]; apply Hshare. }
  apply Rle_trans with (E (fun a => exp low * (1 + (exp c - 1) * share a))).
  - apply (E_le H). intros a. rewrite HX, exp_plus.
    apply Rmult_le_compat_l; [apply Rlt_le, exp_pos|].
    pose proof (exp_convex (share a) c 0 (Hshare a)) as Hchord.
    rewrite Rmult_0_r, Rplus_0_r, exp_0, Rmult_comm in Hchord. lra.
  - rewrite (E_ext E X _ HX), (E_scal H), !(E_add H), (E_scal H c), (E_scal H (exp c - 1)),
      !(E_const H).
    rewrite Rplus_assoc, exp_plus, (Rmult_comm c).
    apply Rmult_le_compat_l; [apply Rlt_le, exp_pos|].
    pose proof (two_values (E share) c Hmean ltac:(lra)). lra.
Qed.
