(** Fits with the hinge loss. While no margin is above 1 the loss is linear, and a fit minimizes
    g(W) - <V, W>, where V holds each task's sum of y x, over n. *)
From Coq Require Export List.
From MTL Require Export Zhang.TheoremA.

Definition bounded d kappa sigma (z : labelled) :=
  dot d (fst z) (fst z) <= kappa * kappa /\ - sigma <= snd z <= sigma.

Lemma hinge_admissible d kappa sigma z :
  0 <= kappa -> bounded d kappa sigma z -> admissible d kappa sigma (hinge z).
Proof.
  intros Hkappa [Hx Hy]. repeat split; simpl.
  - now apply length_at_most.
  - intros p q. apply Rle_trans with (Rabs (snd z * (p - q))).
    + unfold Rmax, Rabs. repeat destruct Rle_dec; repeat destruct Rcase_abs; lra.
    + rewrite Rabs_mult. apply Rmult_le_compat_r; [apply Rabs_pos|now apply abs_le_iff].
  - intros t p q Ht. simpl.
    pose proof (Rmax_l 0 (1 - snd z * p)). pose proof (Rmax_r 0 (1 - snd z * p)).
    pose proof (Rmax_l 0 (1 - snd z * q)). pose proof (Rmax_r 0 (1 - snd z * q)).
    apply Rmax_lub; nra.
  - intros p. apply Rmax_l.
Qed.

Definition margin d w (z : labelled) := snd z * dot d w (fst z).

(** No bounded point has a margin above 1. *)
Definition small m d kappa sigma (W : matrix) :=
  forall i, (i < m)%nat -> (sigma * kappa) ^ 2 * dot d (W i) (W i) <= 1.

Lemma hinge_linear m d kappa sigma W i z : small m d kappa sigma W -> (i < m)%nat ->
  bounded d kappa sigma z -> loss d (W i) (hinge z) = 1 - margin d (W i) z.
Proof.
  intros Hsmall Hi [Hx Hy]. specialize (Hsmall i Hi). apply Rmax_right. simpl.
  enough (margin d (W i) z <= 1) by (unfold margin in *; lra). apply le_of_squares; [lra|].
  pose proof (dot_cauchy_schwarz d (W i) (fst z)). pose proof (dot_pos d (W i)).
  apply Rle_trans with (snd z ^ 2 * dot d (W i) (fst z) ^ 2); [unfold margin; lra|].
  apply Rle_trans with (sigma ^ 2 * (dot d (W i) (W i) * kappa ^ 2)); [|lra].
  apply Rmult_le_compat; try apply pow2_ge_0; nra.
Qed.

(** ** Lists of rows *)

Fixpoint row_count (rows : list (nat * labelled)) :=
  match rows with nil => 0%nat | (count, _) :: rest => (count + row_count rest)%nat end.
Fixpoint row_sum (rows : list (nat * labelled)) (f : labelled -> R) :=
  match rows with nil => 0 | (count, z) :: rest => INR count * f z + row_sum rest f end.

Lemma Sum_append a b f : Sum (a + b) f = Sum a f + Sum b (fun j => f (a + j)%nat).
Proof.
  induction b as [|b IH].
  - rewrite Nat.add_0_r. simpl. ring.
  - rewrite Nat.add_succ_r. simpl. lra.
Qed.

Lemma Sum_expand rows f : Sum (row_count rows) (fun j => f (expand rows j)) = row_sum rows f.
Proof.
  induction rows as [|[count z] rest IH]; simpl; [reflexivity|].
  rewrite Sum_append, <- IH, <- Sum_const. f_equal; apply Sum_ext; intros j Hj.
  - destruct (Nat.ltb_spec j count); [reflexivity|lia].
  - destruct (Nat.ltb_spec (count + j) count); [lia|]. do 2 f_equal. lia.
Qed.

Lemma expand_all (P : labelled -> Prop) rows :
  Forall (fun row => P (snd row)) rows -> forall j, (j < row_count rows)%nat -> P (expand rows j).
Proof.
  induction 1 as [|[count z] rest Hz _ IH]; simpl; intros j Hj; [lia|].
  destruct (Nat.ltb_spec j count); [assumption|]. apply IH. lia.
Qed.

(** ** Trials *)

Definition tilted m d (g : matrix -> R) V W := g W - inner m d V W.

(** W minimizes F, and every minimizer makes the same predictions at the test points. *)
Definition settles m d (tests : nat -> labelled) (F : matrix -> R) (W : matrix) :=
  minimizes F W /\ forall U, F U <= F W ->
  forall i, (i < m)%nat -> dot d (U i) (fst (tests i)) = dot d (W i) (fst (tests i)).

(** The matrix V, before and after the removal. *)
Definition pull n (tasks : nat -> list (nat * labelled)) : matrix :=
  fun i k => / INR n * row_sum (tasks i) (fun z => snd z * fst z k).
Definition reduced_pull n tasks (positions : nat -> nat) : matrix := fun i k =>
  let z := expand (tasks i) (positions i) in pull n tasks i k - / INR n * (snd z * fst z k).

Definition well_formed m d n kappa sigma tasks (positions : nat -> nat) tests :=
  forall i, (i < m)%nat ->
  row_count (tasks i) = n /\ (positions i < n)%nat /\ bounded d kappa sigma (tests i) /\
  Forall (fun row => bounded d kappa sigma (snd row)) (tasks i).

Section Trial.
  Variables (m d n : nat) (kappa sigma : R) (g : matrix -> R).
  Variables (tasks : nat -> list (nat * labelled)) (positions : nat -> nat).
  Variable (tests : nat -> labelled).
  Hypothesis formed : well_formed m d n kappa sigma tasks positions tests.

  Let e := hinge_trial tasks positions tests.
  Let z i j := expand (tasks i) j.

  Lemma sample_bounded i j : (i < m)%nat -> (j < n)%nat -> bounded d kappa sigma (z i j).
  Proof.
    intros Hi Hj. destruct (formed i Hi) as (Hcount & _ & _ & Hrows).
    apply expand_all; [assumption|lia].
  Qed.

  (** Both objectives give point j of task i some weight [a i j]. *)
  Lemma weighted_settles a V F W : (forall i j, 0 <= a i j) ->
    (forall U,
      F U = Sum m (fun i => Sum n (fun j => a i j * loss d (U i) (hinge (z i j)))) + g U) ->
    (forall i k, (i < m)%nat -> V i k = Sum n (fun j => a i j * (snd (z i j) * fst (z i j) k))) ->
    small m d kappa sigma W -> settles m d tests (tilted m d g V) W -> settles m d tests F W.
  Proof.
    intros Ha HF HV Hsmall [Hmin Hunique]. set (total := Sum m (fun i => Sum n (a i))).
    assert (Hlinear : forall U, total + tilted m d g V U =
      Sum m (fun i => Sum n (fun j => a i j * (1 - margin d (U i) (z i j)))) + g U).
    { intros U. unfold tilted.
      match goal with |- _ = ?linear + _ => enough (inner m d V U = total - linear) by lra end.
      unfold inner, total. termwise. intros i Hi.
      transitivity (Sum d (fun k => Sum n
        (fun j => U i k * (a i j * (snd (z i j) * fst (z i j) k))))).
      - apply Sum_ext. intros k _. rewrite Sum_scal, HV by assumption. ring.
      - rewrite Sum_swap. termwise. intros j _.
        transitivity (a i j * margin d (U i) (z i j)); [|ring].
        unfold margin, dot. termwise. intros k _. ring. }
    assert (Hbelow : forall U, total + tilted m d g V U <= F U).
    { intros U. rewrite Hlinear, HF. apply Rplus_le_compat_r, Sum_le. intros i _.
      apply Sum_le. intros j _. apply Rmult_le_compat_l; [apply Ha|apply Rmax_r]. }
    assert (Hequal : total + tilted m d g V W = F W).
    { rewrite Hlinear, HF. f_equal. apply Sum_ext. intros i Hi. apply Sum_ext. intros j Hj.
      rewrite (hinge_linear m d kappa sigma); auto using sample_bounded. }
    split; intros U; specialize (Hbelow U).
    - specialize (Hmin U). lra.
    - intros HU. apply Hunique. lra.
  Qed.

  Lemma pull_as_Sum i k : (i < m)%nat ->
    pull n tasks i k = Sum n (fun j => / INR n * (snd (z i j) * fst (z i j) k)).
  Proof.
    intros Hi. unfold pull. rewrite Sum_scal, <- Sum_expand. now destruct (formed i Hi) as [-> _].
  Qed.

  Lemma full_fit W : small m d kappa sigma W -> settles m d tests (tilted m d g (pull n tasks)) W ->
    settles m d tests (objective m d (fun _ => n) (sample e) g) W.
  Proof.
    apply (weighted_settles (fun _ _ => / INR n)).
    - intros _ _. apply inverse_count.
    - intros U. unfold objective. f_equal. apply Sum_ext. intros i _. now rewrite Sum_scal.
    - apply pull_as_Sum.
  Qed.

  Lemma reduced_fit W : small m d kappa sigma W ->
    settles m d tests (tilted m d g (reduced_pull n tasks positions)) W ->
    settles m d tests (reduced_objective m d (fun _ => n) e g) W.
  Proof.
    apply (weighted_settles (fun i j => / INR n * (1 - identity (positions i) j))).
    - intros i j. pose proof (inverse_count n). unfold identity. destruct Nat.eqb; lra.
    - intros U. rewrite reduced_as_objective by apply formed. unfold objective. f_equal.
      apply Sum_ext. intros i _. termwise. intros j _. unfold kept, identity, loss, z. simpl.
      destruct Nat.eqb; simpl; ring.
    - intros i k Hi. unfold reduced_pull. rewrite pull_as_Sum by assumption.
      fold (z i (positions i)).
      rewrite <- (Sum_identity n (positions i) (fun j => snd (z i j) * fst (z i j) k))
        by now apply formed.
      termwise. intros j _. ring.
  Qed.

  Theorem hinge_exceeds W W' tau : 0 <= kappa ->
    small m d kappa sigma W -> settles m d tests (tilted m d g (pull n tasks)) W ->
    small m d kappa sigma W' ->
    settles m d tests (tilted m d g (reduced_pull n tasks positions)) W' ->
    tau < Sum m (fun i => margin d (W i) (tests i) - margin d (W' i) (tests i)) ->
    exceeds m d (fun _ => n) kappa sigma g e tau.
  Proof.
    intros Hkappa Hsmall Hfull Hsmall' Hreduced Htau.
    apply full_fit in Hfull as [Hmin Hunique]; [|assumption].
    apply reduced_fit in Hreduced as [Hmin' Hunique']; [|assumption].
    assert (Htests : forall i, (i < m)%nat -> admissible d kappa sigma (test e i)).
    { intros i Hi. apply hinge_admissible; [assumption|now apply formed]. }
    split; [split|split; [assumption|split]].
    - intros i j Hi Hj. apply hinge_admissible; [assumption|now apply sample_bounded].
    - intros i Hi. split; [now apply formed|now apply Htests].
    - now exists W, W'.
    - intros U U' [HU HU']. unfold loss_change. rewrite <- Rabs_Ropp.
      eapply Rlt_le_trans; [apply Htau|]. eapply Rle_trans; [right|apply Rle_abs].
      match goal with |- _ = - ?change => transitivity (-1 * change); [|ring] end.
      termwise. intros i Hi. destruct (formed i Hi) as (_ & _ & Htest & _).
      pose proof (hinge_linear m d kappa sigma W i _ Hsmall Hi Htest).
      pose proof (hinge_linear m d kappa sigma W' i _ Hsmall' Hi Htest).
      unfold loss in *. simpl in *. rewrite (Hunique U (HU W) i Hi), (Hunique' U' (HU' W') i Hi).
      lra.
  Qed.
End Trial.
