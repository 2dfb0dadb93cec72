(** Minimizers of the squared trace penalty less <V, W>, in closed form. *)
From MTL Require Export Zhang.Hinge.

Lemma inner_ext m d V V' W :
  (forall i k, (i < m)%nat -> (k < d)%nat -> V i k = V' i k) -> inner m d V W = inner m d V' W.
Proof. intros HV. apply Sum_ext. intros i Hi. apply Sum_ext. intros k Hk. now rewrite HV. Qed.

(** ** With beta > 0 *)

(** The contraction U is a subgradient of the trace norm at W, where that norm is t. *)
Theorem settles_by_subgradient m d tests alpha beta V W U t : 0 <= alpha -> 0 < beta ->
  contraction m d U -> trace_norm m d W <= t -> t <= inner m d U W ->
  (forall i k, (i < m)%nat -> (k < d)%nat -> V i k = alpha * t * U i k + beta * W i k) ->
  settles m d tests (tilted m d (squared_trace_penalty m d alpha beta) V) W.
Proof.
  intros Halpha Hbeta HU Hupper Hlower HV. set (F := tilted _ _ _ _).
  pose proof (trace_norm_ge m d U W HU). pose proof (trace_norm_nonneg m d W).
  assert (Hinner : forall X, inner m d V X = alpha * t * inner m d U X + beta * inner m d W X).
  { intros X. unfold inner, dot. termwise. intros i Hi. termwise. intros k Hk. rewrite HV; auto.
    ring. }
  assert (Hgrowth : forall X, F W + beta / 2 * frobenius_squared m d (difference X W) <= F X).
  { intros X. unfold F, tilted, squared_trace_penalty, frobenius_squared.
    rewrite !Hinner, inner_difference, !(inner_sym _ _ _ (difference X W)), !inner_difference.
    rewrite (inner_sym m d X W).
    replace (trace_norm m d W) with t by lra. replace (inner m d U W) with t by lra.
    pose proof (trace_norm_ge m d U X HU). pose proof (pow2_ge_0 (trace_norm m d X - t)).
    assert (Hsquare : 2 * t * inner m d U X <= trace_norm m d X ^ 2 + t ^ 2) by nra.
    apply (Rmult_le_compat_l alpha) in Hsquare; lra. }
  split; intros X; specialize (Hgrowth X).
  - pose proof (frobenius_nonneg m d (difference X W)). nra.
  - intros HX i Hi. pose proof (column_le_frobenius m d (difference X W) i Hi).
    assert (frobenius_squared m d (difference X W) <= 0) by nra.
    assert (Hsame : l2_norm d (difference X W i) = 0) by nra.
    pose proof (abs_dot_le d (difference X W i) (fst (tests i))) as Hdot.
    rewrite Hsame, dot_difference in Hdot. apply abs_le_iff in Hdot. lra.
Qed.

Lemma contraction_identity m : contraction m m identity.
Proof.
  replace identity with (fun i k => 1 * identity i k)
    by (extensionality i; extensionality k; ring).
  apply contraction_diagonal. intros _. lra.
Qed.

(** The matrix with c on the diagonal and u elsewhere. *)
Definition exchangeable c u : matrix := fun i k => (c - u) * identity i k + u.

Lemma dot_exchangeable m i c u v : (i < m)%nat ->
  dot m (exchangeable c u i) v = (c - u) * v i + u * Sum m v.
Proof.
  intros Hi. rewrite <- (Sum_identity m i v Hi). unfold dot, exchangeable.
  termwise. intros k _. ring.
Qed.

Lemma dot_exchangeables m i c u c' u' : (i < m)%nat ->
  dot m (exchangeable c u i) (exchangeable c' u' i) = c * c' + (INR m - 1) * u * u'.
Proof.
  intros Hi. rewrite dot_exchangeable by assumption. unfold exchangeable.
  rewrite identity_same, Sum_add, Sum_const.
  rewrite (Sum_ext _ _ (fun k => identity i k * (c' - u'))), Sum_identity by (intros; auto; ring).
  ring.
Qed.

(** It is (c - u) I + u 1 1^T, and both I and 1 1^T have the trace norm m. *)
Lemma exchangeable_trace_norm m c u : 0 <= u <= c -> trace_norm m m (exchangeable c u) <= INR m * c.
Proof.
  intros Hu. apply trace_norm_le. intros U HU. set (ones := fun _ : nat => 1).
  assert (Hones : dot m ones ones = INR m) by (unfold dot, ones; rewrite Sum_const; ring).
  assert (Hdiagonal : Sum m (fun i => U i i) <= INR m).
  { rewrite <- Hones. apply Sum_le. intros i Hi. pose proof (contraction_column m m U i HU Hi).
    pose proof (dot_le_lengths m (identity i) (U i)) as Hentry. unfold l2_norm at 1 in Hentry.
    rewrite !dot_identity, identity_same, sqrt_1 in Hentry by assumption. unfold ones. lra. }
  assert (Hall : Sum m (fun i => Sum m (U i)) <= INR m).
  { replace (Sum m _) with (dot m ones (combination m ones U)).
    - apply le_of_squares; [apply pos_INR|]. eapply Rle_trans; [apply dot_cauchy_schwarz|].
      specialize (HU ones). rewrite Hones in *. pose proof (pos_INR m). nra.
    - etransitivity; [|apply (Sum_swap m m (fun k i => U i k))].
      apply Sum_ext. intros k _. unfold combination, ones.
      termwise. intros i _. ring. }
  rewrite inner_sym. unfold inner. erewrite Sum_ext by (intros i Hi; now apply dot_exchangeable).
  rewrite Sum_add, !Sum_scal. nra.
Qed.

Theorem exchangeable_settles m tests alpha beta V c u : 0 <= alpha -> 0 < beta -> 0 <= u <= c ->
  (forall i k, (i < m)%nat -> (k < m)%nat ->
   V i k = exchangeable ((beta + INR m * alpha) * c) (beta * u) i k) ->
  settles m m tests (tilted m m (squared_trace_penalty m m alpha beta) V) (exchangeable c u).
Proof.
  intros Halpha Hbeta Hu HV.
  apply settles_by_subgradient with (U := identity) (t := INR m * c); try assumption.
  - apply contraction_identity.
  - now apply exchangeable_trace_norm.
  - rewrite <- Sum_const. apply Sum_le. intros i Hi. rewrite dot_identity by assumption.
    unfold exchangeable. rewrite identity_same. lra.
  - intros i k Hi Hk. rewrite HV by assumption. unfold exchangeable. ring.
Qed.

(** ** With beta = 0 *)

(** The matrix whose diagonal starts with a and b. All else is 0. *)
Definition first_two (a b : R) i := match i with 0%nat => a | 1%nat => b | _ => 0 end.
Definition corner a b : matrix := fun i k => first_two a b i * identity i k.

Lemma Sum_first_two m f :
  (2 <= m)%nat -> (forall i, f (S (S i)) = 0) -> Sum m f = f 0%nat + f 1%nat.
Proof.
  intros Hm Hf. replace m with (2 + (m - 2))%nat by lia.
  rewrite Sum_append, (Sum_zero (m - 2)) by (intros; apply Hf). simpl. ring.
Qed.

Lemma dot_corner m a b i v : (i < m)%nat -> dot m (corner a b i) v = first_two a b i * v i.
Proof. intros Hi. unfold corner. now rewrite dot_scal, dot_identity. Qed.

Lemma dot_corners m a b a' b' i :
  (i < m)%nat -> dot m (corner a b i) (corner a' b' i) = first_two a b i * first_two a' b' i.
Proof. intros Hi. rewrite dot_corner by assumption. unfold corner. rewrite identity_same. ring. Qed.

Lemma inner_corner m a b W :
  (2 <= m)%nat -> inner m m (corner a b) W = a * W 0%nat 0%nat + b * W 1%nat 1%nat.
Proof.
  intros Hm. unfold inner. erewrite Sum_ext by (intros i Hi; now apply dot_corner).
  rewrite Sum_first_two; [reflexivity|assumption|]. intros i. simpl. ring.
Qed.

Lemma corner_le_trace_norm m (W : matrix) :
  (2 <= m)%nat -> Rabs (W 0%nat 0%nat) + Rabs (W 1%nat 1%nat) <= trace_norm m m W.
Proof.
  intros Hm. assert (Hsigns : forall a b, a * a <= 1 -> b * b <= 1 ->
    a * W 0%nat 0%nat + b * W 1%nat 1%nat <= trace_norm m m W).
  { intros a b Ha Hb. rewrite <- (inner_corner m) by assumption.
    apply trace_norm_ge, contraction_diagonal. intros [|[|i]]; simpl; lra. }
  pose proof (Hsigns 1 1). pose proof (Hsigns 1 (-1)).
  pose proof (Hsigns (-1) 1). pose proof (Hsigns (-1) (-1)).
  unfold Rabs. repeat destruct Rcase_abs; lra.
Qed.

Lemma corner_trace_norm m a b :
  (2 <= m)%nat -> 0 <= a -> 0 <= b -> trace_norm m m (corner a b) <= a + b.
Proof.
  intros Hm Ha Hb. eapply Rle_trans; [apply trace_norm_le_columns|].
  apply Rle_trans with (Sum m (first_two a b)); [|rewrite Sum_first_two; auto; simpl; lra].
  apply Sum_le. intros i Hi. apply length_at_most.
  - destruct i as [|[|i]]; simpl; lra.
  - rewrite dot_corners by assumption. lra.
Qed.

(** In two numbers: if w < v, then alpha/2 (|x| + |y|)^2 - v x - w y is least at (v/alpha, 0)
    alone. Here v = alpha a. *)
Lemma larger_takes_all alpha a w x y t : 0 < alpha -> 0 <= w < alpha * a -> Rabs x + Rabs y <= t ->
  let excess := alpha / 2 * t ^ 2 - alpha * a * x - w * y + alpha / 2 * a ^ 2 in
  0 <= excess /\ (excess <= 0 -> x = a /\ y = 0).
Proof.
  intros Halpha Hw Ht excess.
  assert (Hsplit : excess = alpha / 2 * (t - a) ^ 2 + alpha * a * (t - x - Rabs y)
    + (alpha * a - w) * Rabs y + w * (Rabs y - y)) by (unfold excess; field).
  pose proof (Rle_abs x). pose proof (Rle_abs y). pose proof (Rabs_pos y).
  assert (0 <= alpha / 2 * (t - a) ^ 2) by (pose proof (pow2_ge_0 (t - a)); nra).
  assert (0 <= alpha * a * (t - x - Rabs y)) by (apply Rmult_le_pos; lra).
  assert (0 <= (alpha * a - w) * Rabs y) by (apply Rmult_le_pos; lra).
  assert (0 <= w * (Rabs y - y)) by (apply Rmult_le_pos; lra).
  split; [lra|]. intros Hnone.
  assert ((t - a) ^ 2 <= 0) by (apply (Rmult_le_reg_l alpha); lra).
  assert (t - x - Rabs y <= 0) by (apply (Rmult_le_reg_l (alpha * a)); lra).
  assert (Hy : Rabs y <= 0) by (apply (Rmult_le_reg_l (alpha * a - w)); lra).
  assert (t = a) by (apply Rminus_diag_uniq, Rsqr_0_uniq; rewrite Rsqr_pow2; nra).
  pose proof (proj1 (abs_le_iff y 0) Hy). lra.
Qed.

(** All the weight goes to the task with the larger entry of V. *)
Theorem corner_settles m tests alpha V v w a b kappa : (2 <= m)%nat -> 0 < alpha ->
  (forall i k, (i < m)%nat -> (k < m)%nat -> V i k = corner v w i k) ->
  (forall i k, (i < m)%nat -> (k < m)%nat -> fst (tests i) k = corner kappa kappa i k) ->
  (0 <= w < v /\ v = alpha * a /\ b = 0) \/ (0 <= v < w /\ w = alpha * b /\ a = 0) ->
  settles m m tests (tilted m m (squared_trace_penalty m m alpha 0) V) (corner a b).
Proof.
  intros Hm Halpha HV Htests Hlarger. set (F := tilted _ _ _ _).
  assert (HF :
    forall X, F X = alpha / 2 * trace_norm m m X ^ 2 - v * X 0%nat 0%nat - w * X 1%nat 1%nat).
  { intros X. unfold F, tilted, squared_trace_penalty.
    rewrite (inner_ext _ _ _ _ _ HV), inner_corner by assumption. lra. }
  assert (Hvalue : F (corner a b) <= alpha / 2 * (a + b) ^ 2 - v * a - w * b).
  { assert (trace_norm m m (corner a b) ^ 2 <= (a + b) ^ 2).
    { apply pow_incr. split; [apply trace_norm_nonneg|apply corner_trace_norm; auto; nra]. }
    rewrite HF. unfold corner at 2 3. rewrite !identity_same. simpl first_two. nra. }
  assert (Hbest : forall X, F (corner a b) <= F X /\
    (F X <= F (corner a b) -> X 0%nat 0%nat = a /\ X 1%nat 1%nat = b)).
  { intros X. pose proof (corner_le_trace_norm m X Hm) as Hnorm. rewrite (HF X).
    destruct Hlarger as [(Hw & -> & ->)|(Hv & -> & ->)].
    - pose proof (larger_takes_all alpha a w _ _ _ Halpha Hw Hnorm) as Hexcess.
      cbv zeta in Hexcess. lra.
    - rewrite Rplus_comm in Hnorm.
      pose proof (larger_takes_all alpha b v _ _ _ Halpha Hv Hnorm) as Hexcess.
      cbv zeta in Hexcess. lra. }
  split; intros X; [apply Hbest|]. intros HX i Hi. apply Hbest in HX as [Hfirst Hsecond].
  assert (Htest : forall x, dot m x (fst (tests i)) = first_two kappa kappa i * x i).
  { intros x. rewrite <- (dot_corner m), dot_comm by assumption.
    apply Sum_ext. intros k Hk. now rewrite Htests. }
  rewrite !Htest. unfold corner. rewrite identity_same.
  destruct i as [|[|i]]; simpl; rewrite ?Hfirst, ?Hsecond; ring.
Qed.
