(** Means over independent variables, each with finitely many values. *)
From MTL Require Export Base.Means Zhang.Vectors.

Lemma E_sub {A E} (H : @expect A E) f g : E (fun a => f a - g a) = E f - E g.
Proof.
  rewrite (E_ext E _ (fun a => f a + -1 * g a)) by (intros; ring).
  rewrite (E_add H), (E_scal H). ring.
Qed.

Lemma E_at_most {A E} (H : @expect A E) f c : (forall a, f a <= c) -> E f <= c.
Proof. intros Hf. rewrite <- (E_const H c). now apply (E_le H). Qed.

Lemma E_close {A E} (H : @expect A E) f g c : (forall a, f a - g a <= c) -> E f - E g <= c.
Proof. intros Hfg. rewrite <- (E_sub H). now apply (E_at_most H). Qed.

Lemma law_expect {A} (D : law A) : is_law D -> expect (mean_under D).
Proof.
  intros [Hnonneg Htotal].
  assert (Hscale : forall c f, mean_under D (fun a => c * f a) = c * mean_under D f).
  { clear. intros c f. induction D as [|[p a] D IH]; simpl; [|rewrite IH]; ring. }
  split.
  - intros f g Hfg. clear Htotal Hscale.
    induction Hnonneg as [|[p a] D Hp _ IH]; simpl in *; [lra|].
    specialize (Hfg a). nra.
  - clear. intros f g. induction D as [|[p a] D IH]; simpl; lra.
  - exact Hscale.
  - intros c. rewrite (E_ext _ _ (fun _ => c * 1)), Hscale, Htotal by (intros; ring). ring.
Qed.

(** Fubini's theorem holds for E, whatever the other mean is. *)
Definition commutes {A} (E : (A -> R) -> R) := forall B (E' : (B -> R) -> R) f, expect E' ->
  E (fun a => E' (fun b => f a b)) = E' (fun b => E (fun a => f a b)).

Lemma law_commutes {A} (D : law A) : commutes (mean_under D).
Proof.
  intros B E' f H. induction D as [|[p a] D IH]; simpl.
  - now rewrite (E_const H).
  - now rewrite (E_add H), (E_scal H), IH.
Qed.

Lemma upd_same {A} (x : nat -> A) j a : upd x j a j = a.
Proof. unfold upd. now rewrite Nat.eqb_refl. Qed.

Lemma upd_other {A} (x : nat -> A) j a i : i <> j -> upd x j a i = x i.
Proof. unfold upd. now destruct (Nat.eqb_spec i j). Qed.

Section Independent.
  Context {A : Type} (rest : A) (E : nat -> (A -> R) -> R).

  Lemma independent_commutes n : (forall i, commutes (E i)) -> commutes (independent rest E n).
  Proof.
    intros HE. induction n as [|n IH]; intros B E' f H; simpl; [reflexivity|].
    rewrite <- (IH B E') by assumption. apply E_ext. intros x. now apply (HE n B E').
  Qed.

  Hypothesis means : forall i, expect (E i).

  Lemma independent_expect n : expect (independent rest E n).
  Proof.
    induction n as [|n IH]; split; simpl; intros; auto.
    - apply (E_le IH). intros x. now apply (E_le (means n)).
    - rewrite <- (E_add IH). apply E_ext. intros x. apply (E_add (means n)).
    - rewrite <- (E_scal IH). apply E_ext. intros x. apply (E_scal (means n)).
    - rewrite (E_const IH). apply (E_const (means n)).
  Qed.

  (** Variable i has the law that it was given. *)
  Lemma independent_marginal n i f : (i < n)%nat -> independent rest E n (fun x => f (x i)) = E i f.
  Proof.
    induction n as [|n IH]; intros Hi; [lia|]. simpl. destruct (Nat.eq_dec i n) as [->|Hne].
    - rewrite <- (E_const (independent_expect n) (E n f)). apply E_ext. intros x.
      apply E_ext. intros a. now rewrite upd_same.
    - rewrite <- IH by lia. apply E_ext. intros x. rewrite <- (E_const (means n) (f (x i))).
      apply E_ext. intros a. now rewrite upd_other.
  Qed.

  (** Drawing variable j anew changes no mean. *)
  Lemma redraw n j : commutes (E j) -> (j < n)%nat -> forall F,
    independent rest E n (fun x => E j (fun a => F (upd x j a))) = independent rest E n F.
  Proof.
    intros Hfubini. induction n as [|n IH]; intros Hj F; [lia|]. simpl.
    destruct (Nat.eq_dec j n) as [->|Hne].
    - apply E_ext. intros x. rewrite <- (E_const (means n) (E n (fun a => F (upd x n a)))).
      apply E_ext. intros b. apply E_ext. intros a. f_equal. extensionality i.
      unfold upd. now destruct (Nat.eqb i n).
    - rewrite <- (IH ltac:(lia) (fun x => E n (fun b => F (upd x n b)))). apply E_ext. intros x.
      rewrite (Hfubini A (E n)) by apply means.
      apply E_ext. intros b. apply E_ext. intros a. f_equal. extensionality i.
      unfold upd. destruct (Nat.eqb_spec i j), (Nat.eqb_spec i n); congruence.
  Qed.
End Independent.

(** x, with its q entries from n on taken from the start of [block]. *)
Definition splice {A} n q (x block : nat -> A) i :=
  if andb (Nat.leb n i) (Nat.ltb i (n + q)) then block (i - n)%nat else x i.

(** The last q variables can be drawn as one block. *)
Lemma independent_block {A} (rest : A) E n q : forall F, independent rest E (n + q) F =
  independent rest E n (fun x =>
    independent rest (fun i => E (n + i)%nat) q (fun block => F (splice n q x block))).
Proof.
  induction q as [|q IH]; intros F.
  - rewrite Nat.add_0_r. apply E_ext. intros x. simpl. f_equal. extensionality i. unfold splice.
    destruct (Nat.leb_spec n i), (Nat.ltb_spec i (n + 0)); simpl; (reflexivity || lia).
  - rewrite Nat.add_succ_r. simpl. rewrite IH. apply E_ext. intros x. apply E_ext. intros block.
    apply E_ext. intros a. f_equal. extensionality i. unfold splice, upd.
    destruct (Nat.leb_spec n i), (Nat.ltb_spec i (n + q)), (Nat.ltb_spec i (n + S q)),
      (Nat.eqb_spec i (n + q)), (Nat.eqb_spec (i - n) q); simpl; (reflexivity || lia).
Qed.
