(** Khintchine's inequality for vectors: the moments of e' K e are at most those of tr K times a
    squared Gaussian. Whole moments get the sharp constant, and real ones that of Li's Theorem 6. *)
From MTL Require Export Base.Means.

Definition signed_sum N (x : nat -> nat -> R) (e : nat -> bool) j :=
  Sum N (fun i => sign (e i) * x i j).
Definition trace N d (x : nat -> nat -> R) := Sum N (fun i => gram d x i i).

(** The n-th moment of a squared Gaussian, 1 * 3 * ... * (2n - 1). *)
Fixpoint gaussian n := match n with O => 1 | S m => (2 * INR m + 1) * gaussian m end.

Lemma gaussian_gt_0 n : 0 < gaussian n.
Proof. induction n; simpl; [lra |]. pose proof (pos_INR n). nra. Qed.

Lemma dot_signed_sum N d x e w :
  dot d w (signed_sum N x e) = Sum N (fun i => sign (e i) * dot d w (x i)).
Proof.
  unfold dot, signed_sum. erewrite Sum_ext by (intros; symmetry; apply Sum_scal).
  rewrite Sum_swap. apply Sum_ext. intros. rewrite <- Sum_scal. apply Sum_ext. intros. ring.
Qed.

Lemma form_as_length N d x e : form N d x e = dot d (signed_sum N x e) (signed_sum N x e).
Proof.
  rewrite dot_signed_sum. apply Sum_ext. intros i _.
  rewrite dot_comm, dot_signed_sum, <- Sum_scal. apply Sum_ext. intros. unfold gram. ring.
Qed.

Lemma form_pos N d x e : 0 <= form N d x e.
Proof. now rewrite form_as_length. Qed.

Lemma trace_pos N d x : 0 <= trace N d x.
Proof. apply Sum_pos. intros. apply dot_pos. Qed.
#[export] Hint Resolve form_pos trace_pos : core.

(** * Flipping one sign *)

Definition flip i (e : nat -> bool) := upd e i (negb (e i)).

Lemma coins_flip N i F : (i < N)%nat -> coins N (fun e => F (flip i e)) = coins N F.
Proof.
  revert F. induction N; intros F Hi; [lia |]. unfold coins in *. simpl.
  destruct (Nat.eq_dec i N) as [-> | Hne].
  - apply E_ext. intros e.
    assert (Hflip : forall a, flip N (upd e N a) = upd e N (negb a)).
    { intros. extensionality j. unfold flip, upd. rewrite Nat.eqb_refl. now destruct Nat.eqb. }
    unfold coin. rewrite !Hflip. simpl. lra.
  - rewrite <- (IHN (fun v => coin (fun a => F (upd v N a)))) by lia.
    apply E_ext. intros e. apply E_ext. intros a. f_equal. extensionality j. unfold flip, upd.
    destruct (Nat.eqb_spec j i), (Nat.eqb_spec j N), (Nat.eqb_spec i N); auto; lia.
Qed.

Lemma Sum_flip N e i g : (i < N)%nat ->
  Sum N (fun k => sign (flip i e k) * g k)
  = Sum N (fun k => sign (e k) * g k) - 2 * sign (e i) * g i.
Proof.
  induction N; intros Hi; [lia |]. cbn [Sum]. unfold flip at 2, upd.
  destruct (Nat.eqb_spec N i) as [-> | Hne].
  - rewrite (Sum_ext _ _ (fun k => sign (e k) * g k)); [destruct (e i); simpl; ring |].
    intros k Hk. unfold flip, upd. destruct (Nat.eqb_spec k i); [lia | reflexivity].
  - rewrite IHN by lia. ring.
Qed.

Lemma dot_flip N d x e i w : (i < N)%nat ->
  dot d w (signed_sum N x (flip i e)) = dot d w (signed_sum N x e) - 2 * sign (e i) * dot d w (x i).
Proof. intros. rewrite !dot_signed_sum. now apply (Sum_flip N e i (fun k => dot d w (x k))). Qed.

(** The share of point i in the form, which is the sum of these. *)
Definition share N d x i e := sign (e i) * dot d (x i) (signed_sum N x e).

Lemma form_as_shares N d x e : form N d x e = Sum N (fun i => share N d x i e).
Proof.
  rewrite form_as_length, dot_signed_sum. apply Sum_ext. intros. unfold share. now rewrite dot_comm.
Qed.

Lemma share_flip N d x i e :
  (i < N)%nat -> share N d x i (flip i e) = 2 * gram d x i i - share N d x i e.
Proof.
  intros. unfold share, gram. rewrite dot_flip by assumption.
  unfold flip, upd. rewrite Nat.eqb_refl. destruct (e i); simpl; ring.
Qed.

Lemma form_flip N d x i e : (i < N)%nat ->
  form N d x (flip i e) = form N d x e - 4 * share N d x i e + 4 * gram d x i i.
Proof.
  intros. rewrite !form_as_length, dot_flip by assumption.
  rewrite !(dot_comm d (signed_sum N x (flip i e))), !dot_flip by assumption.
  rewrite (dot_comm d _ (x i)). unfold share, gram. destruct (e i); simpl; ring.
Qed.

Lemma share_squared N d x i e : share N d x i e * share N d x i e <= form N d x e * gram d x i i.
Proof.
  pose proof (dot_cauchy_schwarz d (x i) (signed_sum N x e)).
  rewrite form_as_length. unfold share, gram. destruct (e i); simpl; lra.
Qed.

(** * Whole moments *)

Lemma power_difference P Q j : 0 <= P -> 0 <= Q ->
  (P + Q) * ((P - Q) * (P ^ j - Q ^ j)) <= INR j * ((P - Q) * (P - Q)) * (P ^ j + Q ^ j).
Proof.
  intros HP HQ. induction j; [simpl; lra |]. rewrite S_INR. cbn [pow].
  assert (Hsame_sign : 0 <= (P - Q) * (P ^ j - Q ^ j)).
  { destruct (Rle_dec P Q).
    - pose proof (pow_incr P Q j ltac:(lra)). nra.
    - pose proof (pow_incr Q P j ltac:(lra)). nra. }
  pose proof (Rmult_le_compat_l (P + Q) _ _ ltac:(lra) IHj).
  enough (0 <= (INR j + 1) * ((P - Q) * (P - Q)) * ((P - Q) * (P ^ j - Q ^ j))) by lra.
  apply Rmult_le_pos; [| assumption].
  apply Rmult_le_pos; [pose proof (pos_INR j); lra | apply Rle_0_sqr].
Qed.

(** Here u and v are the form before and after a flip, c is the share and b the diagonal entry. *)
Lemma two_point u v b c m : 0 <= u -> 0 <= v -> c * c <= u * b -> v = u - 4 * c + 4 * b ->
  c * u ^ m + (2 * b - c) * v ^ m <= (2 * INR m + 1) * b * (u ^ m + v ^ m).
Proof.
  intros Hu Hv Hc Hflip. pose proof (sqrt_sqrt u Hu) as Eu. pose proof (sqrt_sqrt v Hv) as Ev.
  assert (Hproduct : u - 2 * c <= sqrt u * sqrt v).
  { apply le_of_squares; auto.
    replace (_ * _ * (sqrt u * sqrt v)) with (sqrt u * sqrt u * (sqrt v * sqrt v)) by ring.
    rewrite Eu, Ev, Hflip. lra. }
  assert (Htriangle : (sqrt u - sqrt v) * (sqrt u - sqrt v) <= 4 * b) by lra.
  assert (Hweight : 0 <= INR m * (u ^ m + v ^ m)) by auto using Rplus_le_le_0_compat, pow_le.
  pose proof (Rmult_le_compat_l _ _ _ Hweight Htriangle).
  pose proof (power_difference (sqrt u) (sqrt v) (2 * m) (sqrt_pos _) (sqrt_pos _)) as K.
  rewrite !pow_mult, !pow2_sqrt, mult_INR, <- Rmult_assoc in K by assumption.
  replace ((sqrt u + sqrt v) * (sqrt u - sqrt v)) with (4 * c - 4 * b) in K by lra.
  simpl INR in K. lra.
Qed.

(** A discrete form of Gaussian integration by parts: pair each sign vector with its flip. *)
Lemma share_moment N d x i m : (i < N)%nat ->
  coins N (fun e => share N d x i e * form N d x e ^ m)
  <= (2 * INR m + 1) * gram d x i i * coins N (fun e => form N d x e ^ m).
Proof.
  intros Hi. pose proof (coins_expect N) as H.
  pose (left_side e := share N d x i e * form N d x e ^ m). pose (moment e := form N d x e ^ m).
  assert (Hpair : forall e, left_side e + left_side (flip i e)
                            <= (2 * INR m + 1) * gram d x i i * (moment e + moment (flip i e))).
  { intros e. unfold left_side, moment. rewrite share_flip by assumption.
    apply two_point; auto using share_squared, form_flip. }
  apply (E_le H) in Hpair. rewrite (E_scal H), !(E_add H), !coins_flip in Hpair by assumption.
  unfold left_side, moment in Hpair. lra.
Qed.

Lemma moment_step N d x m :
  coins N (fun e => form N d x e ^ S m)
  <= (2 * INR m + 1) * trace N d x * coins N (fun e => form N d x e ^ m).
Proof.
  rewrite (E_ext _ _ (fun e => Sum N (fun i => share N d x i e * form N d x e ^ m))).
  - rewrite (E_Sum (coins_expect N)). unfold trace. rewrite Rmult_comm, <- Rmult_assoc, <- Sum_scal.
    apply Sum_le. intros i Hi. pose proof (share_moment N d x i m Hi). lra.
  - intros e. cbn [pow]. rewrite form_as_shares at 1. rewrite Rmult_comm, <- Sum_scal.
    apply Sum_ext. intros. ring.
Qed.

Theorem khintchine N d x n : coins N (fun e => form N d x e ^ n) <= gaussian n * trace N d x ^ n.
Proof.
  induction n; [simpl; rewrite (E_const (coins_expect N)); lra |].
  eapply Rle_trans; [apply moment_step |].
  assert (Hfactor : 0 <= (2 * INR n + 1) * trace N d x)
    by (apply Rmult_le_pos; auto; pose proof (pos_INR n); lra).
  pose proof (Rmult_le_compat_l _ _ _ Hfactor IHn). simpl. lra.
Qed.

(** * Real moments *)

Lemma bernoulli a n : 0 <= a -> a ^ S n + INR (S n) * a ^ n <= (a + 1) ^ S n.
Proof.
  intros Ha. induction n; [simpl; lra |]. rewrite (S_INR (S n)).
  pose proof (Rmult_le_compat_l (a + 1) _ _ ltac:(lra) IHn).
  assert (0 <= INR (S n) * a ^ n) by auto using pow_le. cbn [pow] in *. lra.
Qed.

Lemma gaussian_le n : gaussian (S n) <= INR (S n) ^ S n.
Proof.
  induction n; [simpl; lra |].
  change (gaussian (S (S n))) with ((2 * INR (S n) + 1) * gaussian (S n)).
  pose proof (pos_INR (S n)) as Ha. pose proof (bernoulli _ n Ha) as Hbernoulli.
  rewrite (S_INR (S n)). set (a := INR (S n)) in *. assert (0 <= a ^ S n) by now apply pow_le.
  change (a * a ^ n) with (a ^ S n) in Hbernoulli.
  change ((a + 1) ^ S (S n)) with ((a + 1) * (a + 1) ^ S n). nra.
Qed.

(** The L^k norm of the form is at most C times the trace. *)
Definition khintchine_constant k C := 0 <= C /\
  forall N d x, coins N (fun e => power (form N d x e) k) <= power (C * trace N d x) k.

Theorem constant_whole n : khintchine_constant (INR (S n)) (power (gaussian (S n)) (/ INR (S n))).
Proof.
  split; [auto |]. intros N d x. pose proof (lt_0_INR (S n) ltac:(lia)).
  rewrite power_mul, power_cancel by (auto using Rlt_le, gaussian_gt_0; field; lra).
  rewrite power_whole by auto. erewrite E_ext by (intros; now apply power_whole). apply khintchine.
Qed.

Lemma constant_from_whole n k C : 0 < k <= INR (S n) -> INR (S n) <= C -> khintchine_constant k C.
Proof.
  intros Hk HC. split; [lra |]. intros N d x.
  apply Rle_trans with (power (INR (S n) * trace N d x) k).
  2: apply power_le; [lra | now apply Rmult_le_compat_r].
  eapply Rle_trans; [apply (lyapunov (coins_expect N)), Hk |].
  replace k with (INR (S n) * (k / INR (S n))) at 2 by (field; lra). rewrite <- power_power.
  apply power_le; [left; now apply ratio_in_unit |].
  rewrite power_whole by auto. erewrite E_ext by (intros; now apply power_whole).
  eapply Rle_trans; [apply khintchine |]. rewrite Rpow_mult_distr.
  apply Rmult_le_compat_r; [now apply pow_le | apply gaussian_le].
Qed.

Lemma whole_part y : 0 <= y -> exists n, INR n <= y < INR n + 1.
Proof.
  intros Hy. destruct (archimed y) as [Habove Hclose].
  assert (0 < up y)%Z by (apply lt_IZR; lra).
  exists (Z.to_nat (up y - 1)). rewrite INR_IZR_INZ, Z2Nat.id, minus_IZR by lia. lra.
Qed.

Theorem constant_1 : khintchine_constant 1 1.
Proof. apply (constant_from_whole 0); simpl; lra. Qed.

(** There is a whole number between k and 2k. *)
Theorem constant_2k k : 1 <= 2 * k -> khintchine_constant k (2 * k).
Proof.
  intros Hk. destruct (whole_part k ltac:(lra)) as [n Hn].
  apply (constant_from_whole n); rewrite S_INR; [lra |].
  destruct n; [simpl; lra |]. rewrite S_INR in *. pose proof (pos_INR n). lra.
Qed.
