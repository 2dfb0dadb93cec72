(** The comparison lemma for the maximum of independent variables.

    Suppose that E (X_t - a)+ <= h at each knot (a, h) of a convex polygon that falls. Minus its
    slopes are the tail probabilities of a law Y with finitely many atoms. Then the X_t can be
    replaced by copies of Y, one at a time, and the mean of the maximum does not fall. *)
From Coq Require Export List.
From MTL Require Export Base.Means.
Export ListNotations.

Definition excess x := Rmax x 0.

(** Splits into the cases of every minimum and maximum, the innermost first. *)
Ltac by_cases :=
  unfold excess, Rmin, Rmax in *;
  repeat match goal with |- context [Rle_dec ?a ?b] =>
    lazymatch constr:(a + b) with
    | context [Rle_dec _ _] => fail
    | _ => destruct (Rle_dec a b); try lra
    end
  end.

(** * Polygons

    A polygon is a first knot (a, h) and the list L of the later ones. *)

Definition knot := (R * R)%type.
Definition below_knot {A} (E : (A -> R) -> R) X (k : knot) :=
  E (fun w => excess (X w - fst k)) <= snd k.

(** P(Y <= z), for z between two neighbouring knots. *)
Definition cdf a h a' h' := 1 - (h - h') / (a' - a).

(** The knots go to the right, and the distribution function rises from at least q to at most 1. *)
Fixpoint polygon q a h (L : list knot) := match L with
  | [] => q <= 1
  | (a', h') :: L => a < a' /\ q <= cdf a h a' h' /\ polygon (cdf a h a' h') a' h' L
  end.

(** The length of the part of [a, a'] that lies above z. *)
Definition above a a' z := a' - Rmin (Rmax z a) a'.

(** The polygon's height at z. *)
Fixpoint height a h (L : list knot) z := match L with
  | [] => h
  | (a', h') :: L => (1 - cdf a h a' h') * above a a' z + height a' h' L z
  end.

(** E max(z, Y_1, ..., Y_j) - a, where a union bound is used beyond the last knot. *)
Fixpoint gain j a h (L : list knot) z := match L with
  | [] => excess (z - a) + INR j * h
  | (a', h') :: L => a' - a - cdf a h a' h' ^ j * above a a' z + gain j a' h' L z
  end.

(** The same for z <= a, with any function F in place of the j-th power, and a real j. *)
Fixpoint area (F : R -> R) (j : R) a h (L : list knot) := match L with
  | [] => j * h
  | (a', h') :: L => (a' - a) * (1 - F (cdf a h a' h')) + area F j a' h' L
  end.

Lemma polygon_le_1 L : forall q a h, polygon q a h L -> q <= 1.
Proof.
  induction L as [| [a' h'] L IH]; simpl; auto. intros q a h (_ & Hq & Hrest%IH). lra.
Qed.

Lemma polygon_weaken q q' a h L : q' <= q -> polygon q a h L -> polygon q' a h L.
Proof. destruct L as [| [a' h'] L]; simpl; intuition lra. Qed.

Lemma above_left a a' z : z <= a < a' -> above a a' z = a' - a.
Proof. intros. unfold above. by_cases. Qed.

Lemma above_right a a' z : a < a' <= z -> above a a' z = 0.
Proof. intros. unfold above. by_cases. Qed.

Lemma height_left L z : forall q a h, polygon q a h L -> z <= a -> height a h L z = h.
Proof.
  induction L as [| [a' h'] L IH]; simpl; auto. intros q a h (Ha & _ & Hrest) Hz.
  rewrite above_left, (IH _ _ _ Hrest) by lra. unfold cdf. field. lra.
Qed.

Lemma gain_left j L z : forall q a h,
  polygon q a h L -> z <= a -> gain j a h L z = area (fun c => c ^ j) (INR j) a h L.
Proof.
  induction L as [| [a' h'] L IH]; simpl; intros q a h Hconvex Hz; [by_cases |].
  destruct Hconvex as (Ha & _ & Hrest). rewrite above_left, (IH _ _ _ Hrest); lra.
Qed.

Lemma gain_0 L z : forall q a h, polygon q a h L -> gain 0 a h L z = excess (z - a).
Proof.
  induction L as [| [a' h'] L IH]; simpl; intros q a h Hconvex; [lra |].
  destruct Hconvex as (Ha & _ & Hrest). rewrite (IH _ _ _ Hrest). unfold above. by_cases.
Qed.

Section OneVariable.
  Context {A E} (H : @expect A E) (X : A -> R).

  (** E (X - z)+ is convex in z, so between two knots it lies below the chord. *)
  Lemma below_chord a h a' h' z :
    z <= a' -> a < a' -> below_knot E X (a, h) -> below_knot E X (a', h') ->
    E (fun w => excess (X w - Rmax z a)) <= (1 - cdf a h a' h') * above a a' z + h'.
  Proof.
    unfold below_knot. simpl. intros Hz Ha Hleft Hright. pose (t := above a a' z / (a' - a)).
    assert (Habove : above a a' z = t * (a' - a)) by (unfold t; field; lra).
    assert (Hpoint : Rmax z a = a' - t * (a' - a)) by (rewrite <- Habove; unfold above; by_cases).
    assert (0 <= t * (a' - a) <= a' - a) by (rewrite <- Habove; unfold above; by_cases).
    assert (Ht : 0 <= t <= 1) by nra. clearbody t.
    apply Rle_trans with (E (fun w => t * excess (X w - a) + (1 - t) * excess (X w - a'))).
    - apply H. intros w. rewrite Hpoint. by_cases; nra.
    - rewrite (E_add H), !(E_scal H), Habove.
      replace ((1 - cdf a h a' h') * _) with (t * (h - h')) by (unfold cdf; field; lra). nra.
  Qed.

  Lemma below_polygon L z :
    forall q a h, polygon q a h L -> Forall (below_knot E X) ((a, h) :: L) ->
    E (fun w => excess (X w - Rmax z a)) <= height a h L z.
  Proof.
    induction L as [| [a' h'] L IH]; simpl; intros q a h Hconvex [Hfirst Hlater]%Forall_cons_iff.
    - eapply Rle_trans; [| apply Hfirst]. apply H. intros. simpl. by_cases.
    - destruct Hconvex as (Ha & _ & Hrest). destruct (Rle_dec a' z).
      + specialize (IH _ _ _ Hrest Hlater). rewrite above_right by lra.
        rewrite Rmax_left in * by lra. lra.
      + rewrite (height_left _ _ _ _ _ Hrest) by lra.
        apply below_chord; [lra | assumption | assumption | apply (Forall_inv Hlater)].
  Qed.

  (** Replacing X by one more Y. The terms in q carry the convexity through the induction. *)
  Lemma replace_within j L z : forall q a h,
    0 <= q -> polygon q a h L -> Forall (below_knot E X) ((a, h) :: L) ->
    E (fun w => gain j a h L (Rmax z (X w))) - q ^ j * E (fun w => excess (X w - Rmax z a))
    <= gain (S j) a h L z - q ^ j * height a h L z.
  Proof.
    induction L as [| [a' h'] L IH]; intros q a h Hq Hconvex Hknots;
      pose proof (below_polygon _ z _ _ _ Hconvex Hknots) as Hbelow; cbn [gain height polygon] in *.
    - rewrite (E_ext _ _ (fun w => excess (X w - Rmax z a) + (excess (z - a) + INR j * h)))
        by (intros; by_cases).
      rewrite (E_add H), (E_const H), S_INR.
      pose proof (pow_incr q 1 j ltac:(lra)) as Hpower. rewrite pow1 in Hpower. nra.
    - destruct Hconvex as (Ha & Hcdf & Hrest). set (c := cdf a h a' h') in *.
      specialize (IH c _ _ ltac:(lra) Hrest (Forall_inv_tail Hknots)).
      pose proof (pow_incr q c j ltac:(lra)) as Hpower. cbn [pow].
      rewrite (E_ext _ _ (fun w => (a' - a - c ^ j * above a a' z) + c ^ j * excess (X w - Rmax z a)
                 + (- c ^ j) * excess (X w - Rmax z a') + gain j a' h' L (Rmax z (X w)))).
      + rewrite !(E_add H), (E_const H), !(E_scal H).
        pose proof (Rmult_le_compat_l (c ^ j - q ^ j) _ _ ltac:(lra) Hbelow). lra.
      + intros w. replace (above a a' (Rmax z (X w)))
          with (above a a' z - excess (X w - Rmax z a) + excess (X w - Rmax z a')); [ring |].
        clear - Ha. unfold above. by_cases.
  Qed.

  Lemma replace_one j a h L z : polygon 0 a h L -> Forall (below_knot E X) ((a, h) :: L) ->
    E (fun w => gain j a h L (Rmax z (X w))) <= gain (S j) a h L z.
  Proof.
    intros Hconvex Hknots. pose proof (replace_within j L z 0 a h (Rle_refl 0) Hconvex Hknots).
    pose proof (below_polygon L z 0 a h Hconvex Hknots). pose proof (pow_le 0 j (Rle_refl 0)). nra.
  Qed.
End OneVariable.

(** * Independent variables *)

Lemma Max_upd {A} (X : nat -> A -> R) n v w :
  Max (S n) (fun t => X t (upd v n w t)) = Rmax (Max n (fun t => X t (v t))) (X n w).
Proof.
  simpl. unfold upd at 2. rewrite Nat.eqb_refl. f_equal.
  apply Max_ext. intros i Hi. unfold upd. destruct (Nat.eqb_spec i n); [lia | reflexivity].
Qed.

(** All but the first k variables are replaced. *)
Theorem comparison {A E} (H : @expect A E) a0 (X : nat -> A -> R) j k a h L :
  polygon 0 a h L -> (forall t, (t < j + k)%nat -> Forall (below_knot E (X t)) ((a, h) :: L)) ->
  iid a0 E (j + k) (fun v => Max (j + k) (fun t => X t (v t)))
  <= iid a0 E k (fun v => a + gain j a h L (Max k (fun t => X t (v t)))).
Proof.
  intros Hconvex. revert k. induction j; intros k Hknots.
  - apply (iid_expect H a0 k). intros v. simpl. rewrite (gain_0 _ _ _ _ _ Hconvex). by_cases.
  - replace (S j + k)%nat with (j + S k)%nat in * by lia. eapply Rle_trans; [now apply IHj |].
    cbn [iid]. apply (iid_expect H). intros v. rewrite (E_add H), (E_const H).
    apply Rplus_le_compat_l. erewrite E_ext by (intros; now rewrite Max_upd).
    apply (replace_one H); [assumption | apply Hknots; lia].
Qed.

Lemma area_le F G j L : forall q a h,
  polygon q a h L -> (forall c, q <= c <= 1 -> G c <= F c) -> area F j a h L <= area G j a h L.
Proof.
  induction L as [| [a' h'] L IH]; simpl; intros q a h Hconvex HFG; [lra |].
  destruct Hconvex as (Ha & Hq & Hrest). pose proof (polygon_le_1 _ _ _ _ Hrest).
  specialize (IH _ _ _ Hrest ltac:(intros; apply HFG; lra)).
  specialize (HFG (cdf a h a' h') ltac:(lra)). nra.
Qed.

(** All are replaced. F may be any lower bound on the T-th power. *)
Corollary mean_of_max_le {A E} (H : @expect A E) a0 (X : nat -> A -> R) T F q a h L :
  0 <= q -> 0 <= a -> polygon q a h L ->
  (forall t, (t < T)%nat -> Forall (below_knot E (X t)) ((a, h) :: L)) ->
  (forall c, q <= c <= 1 -> F c <= c ^ T) ->
  iid a0 E T (fun v => Max T (fun t => X t (v t))) <= a + area F (INR T) a h L.
Proof.
  intros Hq Ha Hconvex Hknots HF.
  pose proof (comparison H a0 X T 0 a h L (polygon_weaken _ _ _ _ _ Hq Hconvex)) as K.
  rewrite Nat.add_0_r in K. eapply Rle_trans; [now apply K |].
  simpl. rewrite (gain_left _ _ _ _ _ _ Hconvex Ha).
  now apply Rplus_le_compat_l, (area_le _ _ _ _ q).
Qed.

(** * A function P above a + gain, checked cell by cell *)

Fixpoint majorant j (P : R -> R) a h (L : list knot) := match L with
  | [] => forall z, a <= z -> z + INR j * h <= P z
  | (a', h') :: L =>
      (forall z, a <= z <= a' ->
         a' - cdf a h a' h' ^ j * (a' - z) + area (fun c => c ^ j) (INR j) a' h' L <= P z)
      /\ majorant j P a' h' L
  end.

Lemma gain_le_majorant j P L z : forall q a h,
  polygon q a h L -> majorant j P a h L -> a <= z -> a + gain j a h L z <= P z.
Proof.
  induction L as [| [a' h'] L IH]; simpl; intros q a h Hconvex HP Hz.
  - specialize (HP z Hz). by_cases.
  - destruct Hconvex as (Ha & _ & Hrest), HP as [Hcell Hlater].
    destruct (Rle_dec a' z) as [Hright |].
    + specialize (IH _ _ _ Hrest Hlater Hright). rewrite above_right; lra.
    + rewrite (gain_left _ _ _ _ _ _ Hrest) by lra. specialize (Hcell z ltac:(lra)).
      replace (above a a' z) with (a' - z) by (unfold above; by_cases). lra.
Qed.

(** * Knots from moments: (6) of docs/proofs/slices.md *)

Lemma power_tangent x u m : 0 <= x -> 0 <= u -> x ^ m * ((INR m + 1) * u - INR m * x) <= u ^ S m.
Proof.
  intros Hx Hu. induction m; [simpl; lra |]. rewrite S_INR.
  pose proof (Rmult_le_compat_l u _ _ Hu IHm).
  enough (0 <= (INR m + 1) * x ^ m * ((u - x) * (u - x))) by (cbn [pow] in *; lra).
  apply Rmult_le_pos; [| apply Rle_0_sqr].
  apply Rmult_le_pos; [pose proof (pos_INR m); lra | now apply pow_le].
Qed.

Lemma knot_from_moment {A E} (H : @expect A E) X m B a h :
  (forall w, 0 <= X w) -> E (fun w => X w ^ S m) <= B -> 0 < INR m -> 0 < a ->
  B <= h * ((INR m + 1) * (a * (INR m + 1) / INR m) ^ m) -> below_knot E X (a, h).
Proof.
  intros HX HB Hm Ha Hh. set (x := a * (INR m + 1) / INR m) in *.
  assert (Hx : 0 < x) by (apply Rdiv_lt_0_compat; nra).
  assert (Hroot : INR m * x = a * (INR m + 1)) by (unfold x; field; lra).
  pose proof (pow_lt x m Hx). apply Rmult_le_reg_l with ((INR m + 1) * x ^ m); [nra |].
  rewrite <- (E_scal H). simpl. apply Rle_trans with B; [| lra].
  eapply Rle_trans; [| apply HB]. apply H. intros w.
  pose proof (power_tangent x (X w) m ltac:(lra) (HX w)) as Htangent. rewrite Hroot in Htangent.
  pose proof (pow_le _ (S m) (HX w)). by_cases.
Qed.

(** The same tangent gives Jensen's inequality for whole powers. *)
Lemma jensen_whole {A E} (H : @expect A E) X n :
  (forall w, 0 <= X w) -> E X ^ n <= E (fun w => X w ^ n).
Proof.
  intros HX. destruct n as [| m]; [simpl; rewrite (E_const H); lra |].
  apply Rle_trans with (E (fun w => E X ^ m * ((INR m + 1) * X w + - (INR m * E X)))).
  - rewrite (E_scal H), (E_add H), (E_scal H), (E_const H). simpl. lra.
  - apply H. intros w. apply power_tangent; [now apply (E_pos H) | auto].
Qed.
