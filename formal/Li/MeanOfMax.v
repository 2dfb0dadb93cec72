(** E max_t X_t <= sqrt (2 ln T), for T >= 3 independent variables whose even moments are at most
    those of a Gaussian. Each of three ranges of T has a polygon for the comparison lemma. *)
From Interval Require Import Tactic.
From MTL Require Export Li.Stirling.

Definition subgaussian {A} (E : (A -> R) -> R) X :=
  (forall w, 0 <= X w) /\ forall n, E (fun w => X w ^ (2 * n)) <= gaussian n.

(** The knot (a, h) follows from the moment of order 2 (n + 1). *)
Definition allowed (k : knot) n :=
  let m := (2 * n + 1)%nat in
  0 < fst k /\ gaussian (S n) <= snd k * ((INR m + 1) * (fst k * (INR m + 1) / INR m) ^ m).

Lemma knots_hold {A E} (H : @expect A E) X knots orders :
  subgaussian E X -> Forall2 allowed knots orders -> Forall (below_knot E X) knots.
Proof.
  intros [HX Hmoments]. induction 1 as [| [a h] n ? ? [Ha Hh]]; constructor; [| assumption].
  apply (knot_from_moment H X (2 * n + 1) (gaussian (S n))); auto.
  - replace (S (2 * n + 1)) with (2 * S n)%nat by lia. apply Hmoments.
  - apply lt_0_INR. lia.
Qed.

Ltac check_allowed :=
  repeat apply Forall2_cons; [.. | apply Forall2_nil];
  (split; cbv [fst snd gaussian INR Nat.mul Nat.add]; [lra | apply Rminus_le; interval]).
Ltac check_convex L := cbv [polygon cdf L]; repeat split; lra.

(** * Three tasks

    Only two of the variables are replaced. What remains is below an even polynomial of the
    third. *)

Definition few : list knot :=
  [(0.55, 0.45455); (0.65, 0.38462); (0.75, 0.33334); (1.35, 0.12861); (1.7, 0.064402);
   (2, 0.031397); (2.4, 0.0113)].
Definition quartic z := 1.2974 + 0.1524 * z ^ 2 + 0.01073 * z ^ 4.

Lemma few_allowed : Forall2 allowed ((0.5, 0.50001) :: few) [0; 0; 0; 0; 1; 1; 2; 3]%nat.
Proof. check_allowed. Qed.

Lemma few_convex : polygon 0 0.5 0.50001 few.
Proof. check_convex few. Qed.

Lemma few_below_quartic z : 0 <= z -> 0.5 + gain 2 0.5 0.50001 few z <= quartic z.
Proof.
  intros Hz. destruct (Rle_dec 0.5 z) as [Hright | Hleft].
  - apply (gain_le_majorant _ _ _ _ _ _ _ few_convex); [clear | assumption].
    cbv [majorant area cdf few quartic INR]. repeat split; intros z Hz.
    1-7: apply Rminus_le; interval with (i_bisect z, i_autodiff z).
    assert (0 <= (z - 2.4) ^ 2 * (z ^ 2 + 4.8 * z + 17.28)) by (apply Rmult_le_pos; nra). nra.
  - rewrite (gain_left _ _ _ _ _ _ few_convex) by lra. apply Rle_trans with 1.2974.
    + cbv [area cdf few INR]. apply Rminus_le. interval.
    + pose proof (pow_le z 2 Hz). pose proof (pow_le z 4 Hz). unfold quartic. lra.
Qed.

Lemma three_tasks {A E} (H : @expect A E) a0 (X : nat -> A -> R) :
  (forall t, (t < 3)%nat -> subgaussian E (X t)) ->
  iid a0 E 3 (fun v => Max 3 (fun t => X t (v t))) <= sqrt (2 * ln (INR 3)).
Proof.
  intros HX. eapply Rle_trans.
  { apply (comparison H a0 X 2 1 _ _ _ few_convex). intros t Ht.
    apply (knots_hold H _ _ _ (HX t Ht) few_allowed). }
  destruct (HX 0%nat ltac:(lia)) as [Hpos Hmoments].
  apply Rle_trans with (E (fun w => quartic (X 0%nat w))).
  - cbn [iid]. apply H. intros w. rewrite Max_upd. cbn [Max]. rewrite Rmax_right by auto.
    now apply few_below_quartic.
  - unfold quartic. rewrite !(E_add H), (E_const H), !(E_scal H).
    pose proof (Hmoments 1%nat) as Hsecond. pose proof (Hmoments 2%nat) as Hfourth.
    cbn [gaussian INR Nat.mul Nat.add] in Hsecond, Hfourth.
    assert (1.4823 <= sqrt (2 * ln (INR 3))) by (cbv [INR]; interval). lra.
Qed.

(** * From 4 to 13400 tasks

    One polygon serves them all. Interval arithmetic covers the range of u = ln T. *)

Definition middle : list knot :=
  [(0.75, 0.33334); (1.35, 0.12861); (1.9, 0.040576); (2.4, 0.0113); (2.8, 0.00347);
   (3.1, 0.00131); (3.5, 0.000312); (3.8, 0.0000968); (4, 0.0000422); (4.3, 0.0000114);
   (4.7, 0.00000173)].

Lemma middle_allowed :
  Forall2 allowed ((0.5, 0.50001) :: middle) [0; 0; 1; 2; 3; 4; 5; 6; 7; 8; 9; 11]%nat.
Proof. check_allowed. Qed.

Lemma middle_convex : polygon 0.1 0.5 0.50001 middle.
Proof. check_convex middle. Qed.

Lemma middle_area u : 1.386 <= u <= 9.51 ->
  0.5 + area (fun c => exp (exp u * ln c)) (exp u) 0.5 0.50001 middle <= sqrt (2 * u).
Proof.
  intros Hu. cbv [area cdf middle]. apply Rminus_le. interval with (i_bisect u, i_autodiff u).
Qed.

Lemma some_tasks {A E} (H : @expect A E) a0 (X : nat -> A -> R) T :
  4 <= INR T <= 13400 -> (forall t, (t < T)%nat -> subgaussian E (X t)) ->
  iid a0 E T (fun v => Max T (fun t => X t (v t))) <= sqrt (2 * ln (INR T)).
Proof.
  intros HT HX. eapply Rle_trans; [| apply middle_area; split; interval].
  rewrite exp_ln by lra. apply (mean_of_max_le H) with (q := 0.1); try lra.
  - apply middle_convex.
  - intros t Ht. apply (knots_hold H _ _ _ (HX t Ht) middle_allowed).
  - intros c Hc. right. apply Rpower_pow. lra.
Qed.

(** * More tasks

    The squares have an exponential tail, so one polygon serves every T once it is moved to the
    right by 2 ln T and divided by T. *)

Definition tail : list knot :=
  [(-3, 4.87); (-2, 2.96); (-1, 1.8); (0, 1.09); (1, 0.66); (2, 0.4); (3, 0.243); (4, 0.148);
   (5, 0.0892)].
Definition moved T (k : knot) : knot := (2 * ln T + fst k, snd k * / T).

Lemma tail_allowed :
  Forall (fun k => -4 <= fst k /\ exp (0.083 - fst k / 2) <= snd k) ((-4, 8.03) :: tail).
Proof. repeat apply Forall_cons; [.. | apply Forall_nil]; simpl; split; try lra; interval. Qed.

Lemma cdf_moved T a h a' h' :
  cdf (2 * ln T + a) (h * / T) (2 * ln T + a') (h' * / T) = 1 - (1 - cdf a h a' h') * / T.
Proof. unfold cdf, Rdiv. replace (2 * ln T + a' - _) with (a' - a) by ring. ring. Qed.

Lemma tail_convex T :
  13400 <= T -> polygon 0.9995 (2 * ln T + -4) (8.03 * / T) (map (moved T) tail).
Proof.
  intros HT. pose proof (inv_le 13400 T ltac:(lra)). pose proof (inv_nonneg T ltac:(lra)).
  cbv [polygon map moved fst snd tail]. rewrite !cdf_moved. unfold cdf. repeat split; lra.
Qed.

Lemma area_moved F T L : 0 < T -> forall a h,
  area (fun c => F ((1 - c) * T)) T (2 * ln T + a) (h * / T) (map (moved T) L)
  = area (fun c => F (1 - c)) 1 a h L.
Proof.
  intros HT. induction L as [| [a' h'] L IH]; simpl; intros a h; [field; lra |].
  rewrite IH, cdf_moved. replace ((1 - (1 - _)) * T) with (1 - cdf a h a' h') by (field; lra). ring.
Qed.

Lemma tail_area : area (fun c => exp (-1.001 * (1 - c))) 1 (-4) 8.03 tail <= 4.
Proof. cbv [area cdf tail]. interval. Qed.

Lemma power_near_1 c T : 0.9995 <= c <= 1 -> exp (-1.001 * ((1 - c) * INR T)) <= c ^ T.
Proof.
  intros Hc. rewrite <- Rpower_pow by lra. apply exp_le. pose proof (ln_lower c ltac:(lra)).
  assert (/ c <= 1 + 1.001 * (1 - c)) by (apply Rmult_le_reg_l with c; [lra | rewrite Rinv_r; nra]).
  assert (-1.001 * (1 - c) <= ln c) by lra. pose proof (pos_INR T). nra.
Qed.

Lemma max_of_squares {A E} (H : @expect A E) a0 (X : nat -> A -> R) T :
  13400 <= INR T -> (forall t, (t < T)%nat -> subgaussian E (X t)) ->
  iid a0 E T (fun v => Max T (fun t => X t (v t) ^ 2)) <= 2 * ln (INR T).
Proof.
  intros HT HX. assert (Hln : 9.5 <= ln (INR T)) by interval. eapply Rle_trans.
  - apply (mean_of_max_le H a0 (fun t w => X t w ^ 2) T (fun c => exp (-1.001 * ((1 - c) * INR T))))
      with (3 := tail_convex _ HT); [lra | lra | | auto using power_near_1].
    intros t [_ Hmoments]%HX. apply (Forall_map (moved (INR T)) _ ((-4, 8.03) :: tail)).
    eapply Forall_impl; [| apply tail_allowed]. intros [a h] [Ha Hh]. simpl in Ha, Hh.
    eapply Rle_trans; [apply (exponential_tail H (fun w => X t w ^ 2) (2 * ln (INR T) + a)) |].
    + intros. nra.
    + intros n. erewrite E_ext by (intros; symmetry; apply pow_mult). apply Hmoments.
    + lra.
    + simpl. replace (0.083 - _) with (0.083 - a / 2 + - ln (INR T)) by lra.
      rewrite exp_plus, exp_Ropp, exp_ln by lra.
      apply Rmult_le_compat_r; [apply inv_nonneg; lra | assumption].
  - rewrite (area_moved (fun p => exp (-1.001 * p))) by lra. pose proof tail_area. lra.
Qed.

Lemma many_tasks {A E} (H : @expect A E) a0 (X : nat -> A -> R) T :
  13400 <= INR T -> (forall t, (t < T)%nat -> subgaussian E (X t)) ->
  iid a0 E T (fun v => Max T (fun t => X t (v t))) <= sqrt (2 * ln (INR T)).
Proof.
  intros HT HX. pose proof (iid_expect H a0 T) as Hiid.
  apply Rle_trans with (iid a0 E T (fun v => power (Max T (fun t => X t (v t) ^ 2)) (/ 2))).
  - apply Hiid. intros v. apply Max_le; auto. intros t Ht.
    rewrite <- sqrt_power, <- (sqrt_pow2 (X t (v t))) by now apply HX.
    now apply sqrt_le_1_alt, (Max_term T (fun t => X t (v t) ^ 2)).
  - eapply Rle_trans; [apply (jensen Hiid); auto; lra |].
    rewrite <- sqrt_power. now apply sqrt_le_1_alt, max_of_squares.
Qed.

Theorem mean_of_max {A E} (H : @expect A E) a0 (X : nat -> A -> R) T :
  3 <= INR T -> (forall t, (t < T)%nat -> subgaussian E (X t)) ->
  iid a0 E T (fun v => Max T (fun t => X t (v t))) <= sqrt (2 * ln (INR T)).
Proof.
  intros HT HX. assert (2 < T)%nat by (apply INR_lt; simpl; lra).
  destruct (Nat.eq_dec T 3) as [-> | Hne]; [now apply three_tasks |].
  assert (H4 : INR 4 <= INR T) by (apply le_INR; lia). simpl in H4.
  destruct (Rle_dec (INR T) 13400); [apply some_tasks | apply many_tasks]; auto; lra.
Qed.
