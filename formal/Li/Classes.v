(** Classes that are the same set: Theorems 9, 12 and 14. *)
From MTL Require Export Li.Norms Li.Statements.

Lemma erc_ext T N (F G : predictions -> Prop) : (forall f, F f <-> G f) -> erc T N F = erc T N G.
Proof.
  intros HFG. unfold erc. apply E_ext. intros e. unfold sup. f_equal. apply Lub.Lub_Rbar_eqset.
  split; intros (f & Hf%HFG & ->); now exists f.
Qed.

(** * Equal radii are the case s = inf *)

Lemma equal_radii T l (length : nat -> R) Rad : 0 < Rad -> ball Inf T l ->
  (forall t, (t < T)%nat -> length t <= l t * l t * Rad) ->
  forall t, (t < T)%nat -> length t <= Rad.
Proof.
  intros HR Hl Hlength t Ht. specialize (Hlength t Ht). pose proof (ball_term Inf T l t I Hl Ht).
  assert (l t * l t <= 1) by nra. nra.
Qed.

Theorem li2014_theorem9_holds : li2014_theorem9.
Proof.
  intros T N Rad s d x _ _ HR _. apply erc_ext. split.
  - intros (w & Hf & Hw). exists (fun _ => 1), w. rewrite !Rmult_1_l. auto using ball_1.
  - intros (l & w & Hl & Hf & Hw). exists w. split; [assumption | now apply (equal_radii T l)].
Qed.

Theorem li2014_theorem12_holds : li2014_theorem12.
Proof.
  intros T N M Rad s r d x _ _ _ HR _ _. apply erc_ext. split.
  - intros (theta & w & Htheta & Hf & Hw). exists (fun _ => 1), theta, w.
    rewrite !Rmult_1_l. auto using ball_1.
  - intros (l & theta & w & Hl & Htheta & Hf & Hw). exists theta, w.
    repeat (split; [assumption |]). now apply (equal_radii T l).
Qed.

(** * One kernel *)

(** The weight of a single kernel is at most 1, so it can be moved into w. *)
Lemma one_kernel s r Rad T d x f : valid r -> F_sr s r Rad T 1 d x f <-> F_s s Rad T d (x 0%nat) f.
Proof.
  intros Hr. split.
  - intros (l & theta & w & Hl & Htheta & Hf & Hw).
    pose proof (ball_term r 1 theta 0 Hr Htheta ltac:(lia)) as Hweight.
    exists l, (fun t j => sqrt (theta 0%nat) * w t 0%nat j). split; [assumption | split].
    + intros t i. rewrite Hf, dot_scal. simpl. ring.
    + intros t Ht. specialize (Hw t Ht). unfold squared_length in Hw. simpl in Hw.
      rewrite dot_scal, dot_comm, dot_scal, <- Rmult_assoc, sqrt_sqrt by lra.
      pose proof (dot_pos d (w t 0%nat)). nra.
  - intros (l & w & Hl & Hf & Hw). exists l, (fun _ => 1), (fun t _ => w t).
    split; [assumption | repeat split].
    + intros. lra.
    + rewrite norm_single by (auto; lra). lra.
    + intros t i. simpl. rewrite Hf, sqrt_1. ring.
    + intros t Ht. unfold squared_length. simpl. rewrite Rplus_0_l. auto.
Qed.

Lemma one_kernel_erc r x s Rad T N d :
  valid r -> erc T N (F_s s Rad T d (x 0%nat)) = erc T N (F_sr s r Rad T 1 d x).
Proof. intros Hr. symmetry. apply erc_ext. intros. now apply one_kernel. Qed.

(** * Group-lasso balls *)

(** The least radii are l_t = |w_t| / sqrt R. *)
Lemma radii_exist s T (length : nat -> R) Rad : valid s -> 0 < Rad -> (forall t, 0 <= length t) ->
  (exists l, ball s T l /\ forall t, (t < T)%nat -> length t <= l t * l t * Rad)
  <-> norm s T (fun t => sqrt (length t)) ^ 2 <= Rad.
Proof.
  intros Hs HR Hlength. pose proof (sqrt_lt_R0 Rad HR) as Hroot.
  pose proof (sqrt_sqrt Rad ltac:(lra)) as Hsquare.
  pose proof (norm_pos s T (fun t => sqrt (length t))). split.
  - intros (l & [Hl Hball] & Hradii).
    enough (norm s T (fun t => sqrt (length t)) <= sqrt Rad) by nra.
    apply Rle_trans with (norm s T (fun t => sqrt Rad * l t)); [| rewrite norm_scal by auto; nra].
    apply norm_le; [assumption |]. intros t Ht. specialize (Hradii t Ht).
    apply le_of_squares; auto. rewrite sqrt_sqrt by auto. nra.
  - intros Hnorm. pose proof (inv_nonneg _ Hroot).
    exists (fun t => / sqrt Rad * sqrt (length t)). repeat split; auto.
    + rewrite norm_scal, <- (Rinv_l (sqrt Rad)) by (auto; lra).
      apply Rmult_le_compat_l; [assumption | apply le_of_squares; lra].
    + intros t _. right. rewrite <- Hsquare at 3. rewrite <- (sqrt_sqrt (length t)) at 1 by auto.
      field. lra.
Qed.

Theorem li2014_theorem14_holds : li2014_theorem14.
Proof.
  intros T N M Rad s r d x _ _ _ HR Hs Hr f. split; [| intros ->; now apply one_kernel].
  assert (Hpos : forall w, 0 <= squared_length M d w) by (intros; apply Sum_pos; auto). split.
  - intros (l & theta & w & Hl & Htheta & Hf & Hw). exists theta, w.
    repeat (split; [assumption |]). apply radii_exist; eauto.
  - intros (theta & w & Htheta & Hf & (l & Hl & Hw)%radii_exist); auto. now exists l, theta, w.
Qed.
